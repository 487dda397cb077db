type: object
description: Changes fields of a group. To change its parent or members, use the group-hierarchy commands.
x-attributes: {category: group-crud}
additionalProperties: false
required: [type, id, payload]
properties:
  type: {type: string, const: updateGroup}
  id: {type: string}
  payload: {$ref: ../entities/group-patch.yaml}
examples:
  - type: updateGroup
    id: local-bubble
    payload: {color: "#4ECDC4"}
