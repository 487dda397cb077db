type: object
description: Moves a system or a group to the end of a group, or out of all groups if targetGroupId is null.
x-attributes: {category: group-hierarchy}
additionalProperties: false
required: [type, childId, childType, targetGroupId]
properties:
  type: {type: string, const: moveToGroup}
  childId: {type: string}
  childType: {$ref: ../entities/member-type.yaml}
  targetGroupId: {anyOf: [{type: string}, {type: "null"}]}
examples:
  - type: moveToGroup
    childId: sun
    childType: system
    targetGroupId: local-bubble
