type: object
description: Puts a body, with its satellites, in orbit round another. Its orbit fields stay as they are.
x-attributes: {category: star-hierarchy}
additionalProperties: false
required: [type, childId, parentId]
properties:
  type: {type: string, const: attachStar}
  childId: {type: string}
  parentId: {type: string}
examples:
  - type: attachStar
    childId: triton
    parentId: uranus
