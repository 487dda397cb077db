name: strategies_by_role
description: The stored generators, or the stored filters.
uri: strategies://role/{roleType}{?limit,offset}
parameters:
  roleType: {type: string, enum: [generator, filter]}
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output: {$ref: ../schemas/strategy-list.yaml}
