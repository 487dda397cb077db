type: object
description: A summary, spanning all that is under it.
additionalProperties: false
required: [id, name, start, end, percent_complete, critical]
properties:
  id: {type: string}
  name: {type: string}
  parent: {type: string}
  start: {type: number}
  end: {type: number}
  start_date: {type: string}
  end_date: {type: string}
  percent_complete: {type: number, description: Weighted by duration.}
  critical: {type: boolean}
  cost: {type: number}
