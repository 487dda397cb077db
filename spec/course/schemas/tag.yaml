type: object
required: [name, description, cardCount, cardIds]
properties:
  name: {type: string}
  description: {type: string}
  cardCount: {type: integer, description: Counts only cards that exist.}
  cardIds: {$ref: strings.yaml}
  author: {type: string}
  metadata: {$ref: document.yaml, description: The tag document's other fields.}
  next: {$ref: next.yaml}
