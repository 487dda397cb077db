type: object
description: What has happened so far, as replan_schedule records it.
additionalProperties: false
required: [now]
properties:
  now: {$ref: moment.yaml}
  begun:
    type: array
    description: The rows of the work that is done or started, as it really went.
    items: {$ref: row.yaml}
  failed_methods:
    type: object
    description: For each activity, the names of the methods that are not tried again.
    additionalProperties: {type: array, items: {type: string}}
  failed_actions:
    type: array
    description: Calls such as drive(truck,a,b) that are not tried again.
    items: {type: string}
