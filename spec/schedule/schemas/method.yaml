type: object
description: One way to carry out a task.
x-near-miss: refuse
required: [steps]
properties:
  name: {type: string}
  requires: {$ref: conditions.yaml}
  steps:
    type: array
    items: {$ref: activity.yaml}
  ordered:
    type: boolean
    description: Each step follows the one before. By default they do, unless one step names another in its dependencies.
