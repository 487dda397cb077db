type: object
description: >-
  Changes a body's ring, first giving it one in its own colour if it has none. An empty patch is enough for that.
x-attributes: {category: rings}
additionalProperties: false
required: [type, planetId, patch]
properties:
  type: {type: string, const: updateRing}
  planetId: {type: string}
  patch: {$ref: ../entities/ring-patch.yaml}
examples:
  - type: updateRing
    planetId: mars
    patch: {outerRadiusMultiplier: 2.2, opacity: 0.4}
