type: object
description: Reusable actions and tasks, and what must hold when the plan ends.
additionalProperties: false
properties:
  actions:
    type: array
    items: {$ref: action.yaml}
  tasks:
    type: array
    items: {$ref: task.yaml}
  goals: {$ref: conditions.yaml}
