name: delete_card
title: Delete a card
description: Deletes a card for good. Without confirm it only says what would go.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
blanks: drop
input:
  type: object
  required: [cardId]
  additionalProperties: false
  properties:
    cardId: {$ref: ../schemas/card-id.yaml}
    confirm: {type: boolean, default: false, description: Must be true to delete.}
    reason: {type: string, maxLength: 2000, description: Repeated in the message.}
output:
  type: object
  required: [cardId, deleted, message, warnings]
  properties:
    cardId: {type: string}
    deleted: {type: boolean}
    message: {type: string}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - description: Ask what would go.
    input: {cardId: c-cuenta}
