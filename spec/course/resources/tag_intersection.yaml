name: tag_intersection
description: The ids of the cards that have all of the tags.
uri: tags://intersect/{tags}{?limit,offset}
parameters:
  tags: {type: string, description: Tag names joined by +.}
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output: {$ref: ../schemas/tag-selection.yaml}
