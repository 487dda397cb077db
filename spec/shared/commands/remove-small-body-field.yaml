type: object
description: Removes one asteroid or Kuiper belt.
x-attributes: {category: small-body-fields}
additionalProperties: false
required: [type, id]
properties:
  type: {type: string, const: removeSmallBodyField}
  id: {type: string}
examples:
  - type: removeSmallBodyField
    id: main-belt
