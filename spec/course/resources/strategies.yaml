name: strategies
description: The stored navigation strategies, in id order.
uri: strategies://all{?limit,offset}
parameters:
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output: {$ref: ../schemas/strategy-list.yaml}
