name: tag_difference
description: The ids of the cards that have one tag but not another.
uri: tags://exclusive/{tags}{?limit,offset}
parameters:
  tags: {type: string, description: "a-b: with a, without b. If that can be read two ways, write a - b, with spaces."}
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output: {$ref: ../schemas/tag-selection.yaml}
