name: card
description: One card.
uri: cards://{cardId}
parameters:
  cardId: {type: string}
complete: [cardId]
output: {$ref: ../schemas/card.yaml}
