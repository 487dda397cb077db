type: object
required: [totalTags, totalTaggedCards, averageTagsPerCard, mostUsedTags]
properties:
  totalTags: {type: integer}
  totalTaggedCards: {type: integer, description: Cards with at least one tag.}
  averageTagsPerCard: {type: number, description: Over the cards with at least one tag.}
  mostUsedTags:
    type: array
    items:
      x-go-name: TagCount
      type: object
      required: [name, count]
      properties:
        name: {type: string}
        count: {type: integer}
