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
  total_float: {type: number, description: How far it can slip without delaying the end or overloading a resource.}
  free_float: {type: number, description: How far it can slip without moving anything else.}
  critical: {type: boolean}
  project: {type: string}
  parent: {type: string, description: The activity that it is a step of.}
  summary: {type: boolean, description: The row only spans its steps.}
  method: {type: string, description: The method chosen for a summary.}
  action: {type: string, description: The domain's action that it carries out.}
  args: {type: array, items: {type: string}}
  status: {$ref: progress-status.yaml}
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
    total_float: {type: number}
    free_float: {type: number}
    critical: {type: boolean}
    parent: {type: string}
