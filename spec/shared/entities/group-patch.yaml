type: object
x-near-miss: keep
description: The fields to change.
properties:
  id: {$ref: entity-id.yaml}
  name: {type: string}
  parentGroupId: {anyOf: [{type: string}, {type: "null"}], description: "The group that holds it, or null."}
  children: {type: array, items: {$ref: member.yaml}}
  color: {type: string}
  icon: {type: string}
  position: {$ref: vector.yaml}
