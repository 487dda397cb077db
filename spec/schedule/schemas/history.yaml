type: object
description: What has happened so far, as replan_schedule records it. What has begun is in the plan's rows.
additionalProperties: false
required: [now]
properties:
  now: {$ref: moment.yaml}
  paused:
    type: object
    description: For each started activity that is paused, when the rest may go on.
    additionalProperties: {$ref: moment.yaml}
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
