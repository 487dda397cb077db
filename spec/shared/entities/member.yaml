type: object
x-near-miss: keep
description: A system (by the id of its root body) or a group.
required: [id, type]
properties:
  id: {type: string}
  type: {$ref: member-type.yaml}
