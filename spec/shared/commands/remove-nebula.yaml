type: object
description: Removes one nebula.
x-attributes: {category: nebulae}
additionalProperties: false
required: [type, id]
properties:
  type: {type: string, const: removeNebula}
  id: {type: string}
examples:
  - type: removeNebula
    id: orion
