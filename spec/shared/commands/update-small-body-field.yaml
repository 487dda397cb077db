type: object
description: Changes fields of one asteroid or Kuiper belt.
x-attributes: {category: small-body-fields}
additionalProperties: false
required: [type, id, patch]
properties:
  type: {type: string, const: updateSmallBodyField}
  id: {type: string}
  patch: {$ref: ../entities/field-patch.yaml}
examples:
  - type: updateSmallBodyField
    id: main-belt
    patch: {particleCount: 4000}
