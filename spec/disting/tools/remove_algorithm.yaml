name: remove_algorithm
title: Remove an algorithm
description: >-
  Removes the algorithm in one slot of the disting NT; later slots move down one. Returns the routing that is left.
  undo_edit puts it back with its values and mappings.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    requestId: {$ref: ../schemas/request-id.yaml}
output: {$ref: ../schemas/slot-result.yaml}
examples:
  - input: {slot_index: 3}
