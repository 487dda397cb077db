name: update_card
title: Update a card
description: Changes a card. What is left out stays as it is.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
input:
  type: object
  required: [cardId]
  additionalProperties: false
  properties:
    cardId: {$ref: ../schemas/card-id.yaml}
    data:
      $ref: ../schemas/card-data.yaml
      x-advertise: {type: object, description: "The fields to change; null clears one."}
    tags: {$ref: ../schemas/tag-names.yaml, description: The full new set.}
    elo: {$ref: ../schemas/card-elo.yaml, description: Starts the rating afresh.}
    sourceRef: {type: string, maxLength: 2000, description: Where the content came from.}
    confirm: {$ref: ../schemas/confirm-blank.yaml}
output:
  type: object
  required: [cardId, updated, changes, warnings]
  properties:
    cardId: {type: string}
    updated: {type: boolean}
    changes:
      x-go-name: CardChanges
      type: object
      description: Which parts are now different.
      required: [data, tags, elo, sourceRef]
      properties:
        data: {type: boolean}
        tags: {type: boolean}
        elo: {type: boolean}
        sourceRef: {type: boolean}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - input: {cardId: c-pan, data: {Input: "Bread is el {{pan}}."}, elo: 900}
