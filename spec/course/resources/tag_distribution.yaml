name: tag_distribution
description: Each tag's share of the cards, the most used first.
uri: tags://distribution{?limit,offset}
parameters:
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output:
  x-go-name: TagDistribution
  type: object
  required: [distribution, totalTags, totalCards]
  properties:
    distribution:
      type: array
      items:
        x-go-name: TagShare
        type: object
        required: [tagName, frequency, percentage, cardIds]
        properties:
          tagName: {type: string}
          frequency: {type: integer}
          percentage: {type: number, description: Of all the course's cards.}
          cardIds: {$ref: ../schemas/strings.yaml}
          next: {type: string, description: The URI of the rest of cardIds.}
    totalTags: {type: integer}
    totalCards: {type: integer}
    next: {$ref: ../schemas/next.yaml}
