type: object
description: Changes fields of one nebula.
x-attributes: {category: nebulae}
additionalProperties: false
required: [type, id, patch]
properties:
  type: {type: string, const: updateNebula}
  id: {type: string}
  patch: {$ref: ../entities/nebula-patch.yaml}
examples:
  - type: updateNebula
    id: orion
    patch: {brightness: 0.6}
