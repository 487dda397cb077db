name: tag
description: One tag, with its cards' ids.
uri: tags://{tagName}{?limit,offset}
parameters:
  tagName: {type: string}
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
complete: [tagName]
output: {$ref: ../schemas/tag.yaml}
