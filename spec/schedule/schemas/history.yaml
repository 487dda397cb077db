type: object
description: What has happened so far, as replan_schedule records it.
additionalProperties: false
required: [now]
properties:
  now: {$ref: moment.yaml}
  begun:
    type: array
    description: The latest report on each activity that is done or started.
    items:
      type: object
      x-go-name: Begun
      additionalProperties: false
      required: [at, report, planned]
      properties:
        at: {$ref: moment.yaml, description: When it was reported.}
        report: {$ref: report.yaml}
        planned: {$ref: row.yaml, description: Its row at that time.}
  observed:
    type: array
    description: Fluents as they were seen to be.
    items:
      type: object
      x-go-name: Observation
      additionalProperties: false
      required: [at, state]
      properties:
        at: {$ref: moment.yaml}
        state: {$ref: state.yaml}
  failed_methods:
    type: object
    description: For each activity, the names of the methods that are not tried again.
    additionalProperties: {type: array, items: {type: string}}
  failed_actions:
    type: array
    description: Calls such as drive(truck,a,b) that are avoided.
    items: {type: string}
