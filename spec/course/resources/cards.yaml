name: cards
description: The cards in id order, 50 a page.
uri: cards://all{?limit,offset}
parameters:
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output: {$ref: ../schemas/card-list.yaml}
