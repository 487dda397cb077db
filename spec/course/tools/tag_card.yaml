name: tag_card
title: Tag cards
description: >-
  Adds tags to one card (cardId) or many (cardIds), or removes them. Missing tags are created. If a card does not exist,
  nothing is changed.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
input:
  type: object
  required: [action, tags]
  additionalProperties: false
  properties:
    cardId: {$ref: ../schemas/card-id.yaml}
    cardIds: {type: array, maxItems: 10000, description: "Many cards, up to 10,000.", items: {type: string, minLength: 1}}
    action: {x-go-name: TagAction, type: string, enum: [add, remove], description: Whether to put the tags on or take them off.}
    tags: {$ref: ../schemas/tag-names.yaml, minItems: 1, description: Tag names.}
    updateELO:
      type: boolean
      default: false
      x-go-field: UpdateElo
      description: Also starts the card's rating on each added tag at its global one, or drops that of each removed tag.
output:
  type: object
  required: [cardId, action, tagsProcessed, success, currentTags, cardCount, changed, warnings]
  properties:
    cardId: {type: string, description: The first card.}
    action: {type: string}
    tagsProcessed: {$ref: ../schemas/strings.yaml}
    success: {type: boolean}
    currentTags: {$ref: ../schemas/strings.yaml, description: The tags that all the cards now have.}
    cardCount: {type: integer}
    changed: {type: integer, description: Tags put on or taken off a card.}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - input: {cardIds: [c-pan, c-agua], action: add, tags: [nouns]}
