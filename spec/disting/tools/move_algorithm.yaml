name: move_algorithm
title: Move an algorithm
description: >-
  Moves a disting NT slot; those between shift by one. Returns the routing.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index, to_slot_index]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    to_slot_index:
      $ref: ../schemas/slot-index.yaml
      description: Where it ends up.
    requestId: {$ref: ../schemas/request-id.yaml}
output: {$ref: ../schemas/slot-result.yaml}
examples:
  - input: {slot_index: 1, to_slot_index: 0}
