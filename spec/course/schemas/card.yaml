type: object
required: [cardId, datashape, data, tags, elo]
properties:
  cardId: {type: string}
  datashape: {type: string}
  data:
    type: array
    items:
      x-go-name: CardField
      type: object
      required: [name]
      properties:
        name: {type: string}
        data: {description: The field's value.}
  tags: {$ref: strings.yaml}
  elo: {type: number, description: The global rating.}
  sourceRef: {type: string}
  metadata: {$ref: document.yaml, description: The card document's other fields.}
  next: {type: string, description: "In a list, the URI of a card whose data is left out for its size."}
