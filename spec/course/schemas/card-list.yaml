type: object
required: [cards, total, page, limit, filter]
properties:
  cards: {type: array, items: {$ref: card.yaml}}
  total: {type: integer}
  page: {type: integer}
  limit: {type: integer}
  filter: {type: string}
  next: {$ref: next.yaml}
