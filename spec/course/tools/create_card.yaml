name: create_card
title: Create a card
description: >-
  Creates a card from data that fits one of the course's shapes (read_course shapes://all). A shape with several views
  gets one card for each. For a fill-in card use datashape default.datashape.Blanks and data {"Input": "Markdown with a
  {{blank}}"}: {{a|b}} takes either answer, and {{right||wrong1|wrong2}} is multiple choice. Missing tags are created.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
input:
  type: object
  required: [datashape, data]
  additionalProperties: false
  properties:
    datashape: {type: string, minLength: 1, description: "The shape's name, such as default.datashape.Blanks."}
    data:
      $ref: ../schemas/card-data.yaml
      x-advertise: {type: object, description: The shape's fields by name (JSON text of that is taken too).}
    tags: {$ref: ../schemas/tag-names.yaml, description: Tag names. Strategies act on these.}
    elo: {$ref: ../schemas/card-elo.yaml, default: 1000, description: "Difficulty, from 0 to 5000; 1000 by default."}
    sourceRef: {type: string, maxLength: 2000, description: Where the content came from.}
    requestId: {$ref: ../schemas/request-id.yaml}
output:
  type: object
  required: [cardId, initialElo, created, cardIds, warnings]
  properties:
    cardId: {type: string}
    initialElo: {type: number}
    created: {type: boolean}
    cardIds: {$ref: ../schemas/strings.yaml, description: One for each view; cardId is the first.}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - input:
      datashape: default.datashape.Blanks
      data: {Input: "Cheese is el {{queso||beso|peso}}."}
      tags: [food]
      elo: 1050
