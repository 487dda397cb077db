name: cards_by_shape
description: The cards of one shape.
uri: cards://shape/{shapeName}{?limit,offset}
parameters:
  shapeName: {type: string}
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
complete: [shapeName]
output: {$ref: ../schemas/card-list.yaml}
