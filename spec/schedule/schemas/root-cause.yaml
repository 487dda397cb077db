type: object
description: The changes that have one root.
additionalProperties: false
required: [kind, root, text, changes, finish_slip, activities]
properties:
  kind: {$ref: cause-kind.yaml}
  root: {type: string}
  resource: {type: string}
  text: {type: string}
  changes: {type: integer, description: How many activities it changed.}
  finish_slip: {type: number, description: Its part of the slip of the plan's finish.}
  activities: {type: array, items: {type: string}, description: The first 10 of those changed.}
