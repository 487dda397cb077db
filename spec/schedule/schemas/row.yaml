type: object
description: One activity of a plan. Times are in time units from the start; with calendars, in the project's working time.
additionalProperties: false
required: [id, name, start, end, duration, resources, total_float, free_float, critical]
properties:
  id: {type: string}
  name: {type: string, description: The id if the activity has no name.}
  start: {type: number}
  end: {type: number}
  duration: {type: number}
  start_date: {type: string, description: "ISO 8601, in the project's local time."}
  end_date: {type: string, description: When the work stops.}
  resources: {type: object, additionalProperties: {type: number}}
  mode: {type: integer, description: "The chosen mode, from 0."}
  assigned: {type: string, description: The resource chosen from any_of.}
  assignments:
    type: array
    description: Who was picked for its skills and any_of, or does its effort. They are in `resources` too.
    items:
      type: object
      x-go-name: Assignment
      additionalProperties: false
      required: [resource, amount]
      properties:
        resource: {type: string}
        skill: {type: string}
        amount: {type: number}
  segments:
    type: array
    description: When it runs, if it pauses or changes hands.
    items:
      type: object
      x-go-name: Segment
      additionalProperties: false
      required: [start, end, duration]
      properties:
        start: {type: number}
        end: {type: number}
        duration: {type: number}
        start_date: {type: string}
        end_date: {type: string}
        resources: {type: object, additionalProperties: {type: number}, description: Only where they are not the row's.}
  setups:
    type: array
    description: The changeovers that come before it.
    items:
      type: object
      x-go-name: Setup
      additionalProperties: false
      required: [resource, from, to, start, end, duration]
      properties:
        resource: {type: string}
        from: {type: string, description: The family before.}
        to: {type: string}
        start: {type: number}
        end: {type: number}
        duration: {type: number}
        start_date: {type: string}
        end_date: {type: string}
  cost: {type: number, description: Its fixed cost and that of its resources. Present if the plan has any cost or rate.}
  total_float: {type: number, description: How far it can slip without delaying the end or overloading a resource.}
  free_float: {type: number, description: How far it can slip without moving anything else.}
  critical: {type: boolean}
  project: {type: string}
  parent: {type: string, description: "The summary that it is under, or the activity that it is a step of."}
  summary: {type: boolean, description: The row only spans its steps.}
  method: {type: string, description: The method chosen for a summary.}
  action: {type: string, description: The domain's action that it carries out.}
  args: {type: array, items: {type: string}}
  status: {$ref: progress-status.yaml}
  percent_complete: {type: number, description: Of work that has begun.}
  remaining: {type: number, description: The work left of a started activity.}
x-advertise:
  type: object
  required: [id, name, start, end, duration, resources, total_float, free_float, critical]
  properties:
    id: {type: string}
    name: {type: string}
    start: {type: number}
    end: {type: number}
    duration: {type: number}
    start_date: {type: string}
    end_date: {type: string}
    resources: {type: object}
    mode: {type: integer}
    assigned: {type: string}
    assignments: {type: array, items: {type: object}}
    segments: {type: array, items: {type: object}}
    cost: {type: number}
    total_float: {type: number}
    free_float: {type: number}
    critical: {type: boolean}
    parent: {type: string}
