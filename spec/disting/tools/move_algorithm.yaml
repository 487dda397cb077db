name: move_algorithm
title: Move an algorithm
description: >-
  Moves an algorithm to another slot of the disting NT; those between shift by one. Order matters, since a slot hears
  only what earlier slots wrote. Returns the new routing, with free buses and warnings.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index, to_slot_index]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    to_slot_index:
      $ref: ../schemas/slot-index.yaml
      description: The slot that it ends up in, counted from 0.
    requestId: {$ref: ../schemas/request-id.yaml}
output: {$ref: ../schemas/slot-result.yaml}
examples:
  - input: {slot_index: 1, to_slot_index: 0}
