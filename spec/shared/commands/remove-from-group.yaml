type: object
description: Takes a system or a group out of a group, without deleting it.
x-attributes: {category: group-hierarchy}
additionalProperties: false
required: [type, groupId, childId]
properties:
  type: {type: string, const: removeFromGroup}
  groupId: {type: string}
  childId: {type: string}
examples:
  - type: removeFromGroup
    groupId: local-bubble
    childId: sun
