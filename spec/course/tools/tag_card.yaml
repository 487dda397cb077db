name: tag_card
title: Tag cards
description: >-
  Adds tags to cards, or removes them. Action repair, alone, gives every card the ratings for its tags that gates need.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
input:
  type: object
  required: [action]
  additionalProperties: false
  properties:
    cardId: {$ref: ../schemas/card-id.yaml}
    cardIds: {type: array, maxItems: 10000, description: Many cards., items: {type: string, minLength: 1}}
    action: {x-go-name: TagAction, type: string, enum: [add, remove, repair], description: What to do.}
    tags: {$ref: ../schemas/tag-names.yaml, minItems: 1, description: Tag names.}
    updateELO:
      type: boolean
      default: true
      x-go-field: UpdateElo
      description: False keeps a removed tag's rating.
output:
  type: object
  required: [cardId, action, tagsProcessed, success, currentTags, cardCount, changed, warnings]
  properties:
    cardId: {type: string, description: "The first card, or empty after a repair."}
    action: {type: string}
    tagsProcessed: {$ref: ../schemas/strings.yaml}
    success: {type: boolean}
    currentTags: {$ref: ../schemas/strings.yaml, description: The tags that all the cards now have.}
    cardCount: {type: integer}
    changed: {type: integer, description: "Tags put on a card, taken off one, or given the rating that they lacked."}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - input: {cardIds: [c-pan, c-agua], action: add, tags: [nouns]}
  - description: Repair a course whose gates never open.
    input: {action: repair}
