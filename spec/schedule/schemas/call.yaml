type: object
description: An action or task with its arguments, or else fluents to bring about.
additionalProperties: false
properties:
  task: {type: string}
  args: {type: array, items: {type: string}}
  achieve: {$ref: conditions.yaml}
