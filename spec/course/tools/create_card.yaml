name: create_card
title: Create a card
description: >-
  Creates one card (for many, use import_course), unless the course has it. For a fill-in card use datashape Blanks and
  data {"Input": "Markdown with one {{answer}}"}, which is typed exactly; {{right||wrong1|wrong2}} is multiple choice.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
input:
  type: object
  required: [datashape, data]
  additionalProperties: false
  properties:
    datashape: {type: string, minLength: 1, description: "From shapes://all."}
    data:
      $ref: ../schemas/card-data.yaml
      x-advertise: {type: object, description: The shape's fields.}
    tags: {$ref: ../schemas/tag-names.yaml, description: Strategies act on these.}
    elo: {$ref: ../schemas/card-elo.yaml, default: 1000, description: Difficulty.}
    sourceRef: {type: string, maxLength: 2000, description: Where the content came from.}
    confirm: {$ref: ../schemas/confirm-blank.yaml}
    requestId: {$ref: ../schemas/request-id.yaml}
output:
  type: object
  required: [cardId, initialElo, created, cardIds, warnings]
  properties:
    cardId: {type: string}
    initialElo: {type: number}
    created: {type: boolean, description: False if the course had the card. It then only gains the tags.}
    cardIds: {$ref: ../schemas/strings.yaml, description: One for each view; cardId is the first.}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - input:
      datashape: default.datashape.Blanks
      data: {Input: "Cheese is el {{queso||beso|peso}}."}
      tags: [food]
      elo: 1050
