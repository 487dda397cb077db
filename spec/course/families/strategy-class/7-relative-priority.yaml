name: relativePriority
description: >-
  Favours important tags. A card's score is multiplied by 1 + (priority - 0.5) × priorityInfluence.
attributes: {role: filter}
schema:
  type: object
  properties:
    tagPriorities:
      type: object
      description: Each tag's priority, from 0 to 1. At 0.5 nothing changes.
      additionalProperties: {type: number, minimum: 0, maximum: 1}
    defaultPriority:
      {type: number, minimum: 0, maximum: 1, default: 0.5, description: The priority of unlisted tags and of untagged cards.}
    combineMode:
      x-go-name: CombineMode
      type: string
      enum: [max, average, min]
      default: max
      description: How the priorities of all of a card's tags, listed or not, combine.
    priorityInfluence:
      {type: number, minimum: 0, default: 0.5, description: How strongly priority moves a score.}
examples:
  - {tagPriorities: {greetings: 0.9, numbers: 0.3}, combineMode: average}
