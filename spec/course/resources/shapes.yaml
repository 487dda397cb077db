name: shapes
description: The kinds of card that the course has.
uri: shapes://all{?limit,offset}
parameters:
  limit: {$ref: ../schemas/limit.yaml}
  offset: {$ref: ../schemas/offset.yaml}
output:
  x-go-name: ShapeList
  type: object
  required: [shapes, total, availableShapes]
  properties:
    shapes: {type: array, items: {$ref: ../schemas/shape.yaml}}
    total: {type: integer}
    availableShapes: {$ref: ../schemas/strings.yaml}
    next: {$ref: ../schemas/next.yaml}
