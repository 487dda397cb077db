type: object
description: An activity, and what keeps it from starting sooner.
additionalProperties: false
required: [id, name, start, end, kind, text]
properties:
  id: {type: string}
  name: {type: string}
  start: {type: number}
  end: {type: number}
  start_date: {type: string}
  end_date: {type: string}
  kind:
    type: string
    x-go-name: DriverKind
    description: >-
      link, resource: it waits for another activity. capacity: for more of a resource. release: for a date. now: it
      has not begun. actual: it has. start: it starts with the plan. kept: it could start sooner. steps: it spans others.
    enum: [link, resource, capacity, release, now, actual, start, kept, steps]
  waits_for: {type: string}
  resource: {type: string}
  text: {type: string}
