type: object
description: Makes a body the centre of a new system, and sets its orbitalDistance to 0.
x-attributes: {category: star-hierarchy}
additionalProperties: false
required: [type, childId]
properties:
  type: {type: string, const: detachStar}
  childId: {type: string}
examples:
  - type: detachStar
    childId: neptune
