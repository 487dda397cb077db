name: cards_by_tag
description: The cards that have a tag.
uri: cards://tag/{tagName}{?limit,offset}
parameters:
  tagName: {type: string}
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
complete: [tagName]
output: {$ref: ../schemas/card-list.yaml}
