name: tag_union
description: The ids of the cards that have any of the tags.
uri: tags://union/{tags}{?limit,offset}
parameters:
  tags: {type: string, description: Tag names joined by +.}
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output: {$ref: ../schemas/tag-selection.yaml}
