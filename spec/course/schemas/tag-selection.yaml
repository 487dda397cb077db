type: object
required: [cardIds, operation, total]
properties:
  cardIds: {$ref: strings.yaml}
  tags: {$ref: strings.yaml}
  includeTag: {type: string}
  excludeTag: {type: string}
  operation: {type: string}
  total: {type: integer}
  next: {$ref: next.yaml}
