name: tags
description: The tags, with their card counts.
uri: tags://all{?limit,offset}
parameters:
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output:
  x-go-name: TagList
  type: object
  required: [tags, total, stats]
  properties:
    tags: {type: array, description: Their cardIds are left empty., items: {$ref: ../schemas/tag.yaml}}
    total: {type: integer}
    stats: {$ref: ../schemas/tag-stats.yaml}
    next: {$ref: ../schemas/next.yaml}
