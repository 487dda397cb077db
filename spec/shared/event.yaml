type: object
description: What a command did, or why it was refused.
additionalProperties: false
required: [type]
properties:
  type: {type: string, description: "Such as starAdded or movedToGroup."}
  reason: {type: string}
  id: {type: string}
  groupId: {type: string}
  childId: {type: string}
  parentId: {type: string}
  targetGroupId: {anyOf: [{type: string}, {type: "null"}]}
  planetId: {type: string}
  removedIds: {type: array, items: {type: string}, description: "The bodies removed, each before its satellites."}
  omittedIds: {type: integer, description: How many of removedIds were left out to keep the result short.}
