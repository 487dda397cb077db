type: object
description: Puts a system or a group in a group, taking it out of any other.
x-attributes: {category: group-hierarchy}
additionalProperties: false
required: [type, groupId, child]
properties:
  type: {type: string, const: addToGroup}
  groupId: {type: string}
  child: {$ref: ../entities/member.yaml}
examples:
  - type: addToGroup
    groupId: local-bubble
    child: {id: sun, type: system}
