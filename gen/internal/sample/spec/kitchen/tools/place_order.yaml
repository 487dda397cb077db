name: place_order
description: Returns the order as it was understood.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
state: table/{table}
input: {$ref: ../schemas/order.yaml}
output:
  type: object
  required: [ok, order, warnings]
  properties:
    ok: {const: true}
    order: {$ref: ../schemas/order.yaml}
    warnings: {type: array, items: {type: string}}
examples:
  - input: {table: a1, recipe: {all: [{do: boil}, {do: chop}], then: {do: serve}}}
