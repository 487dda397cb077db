type: object
description: Removes a body's ring.
x-attributes: {category: rings}
additionalProperties: false
required: [type, planetId]
properties:
  type: {type: string, const: removeRing}
  planetId: {type: string}
examples:
  - type: removeRing
    planetId: saturn
