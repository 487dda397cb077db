name: remove_algorithm
title: Remove an algorithm
description: >-
  Removes a disting NT slot; later ones move down. undo_edit puts it back.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    confirm: {$ref: ../schemas/confirm.yaml}
    requestId: {$ref: ../schemas/request-id.yaml}
output: {$ref: ../schemas/slot-result.yaml}
examples:
  - input: {slot_index: 3}
