name: cards_by_elo
description: The cards rated within a range, easiest first.
uri: cards://elo/{eloRange}{?limit,offset}
parameters:
  eloRange: {type: string, description: "min-max, inclusive, such as 900-1100."}
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output: {$ref: ../schemas/card-list.yaml}
