name: shape_schema
description: The JSON Schema that the course holds for a shape's data.
uri: schema://{dataShapeName}
parameters:
  dataShapeName: {type: string}
complete: [dataShapeName]
output:
  x-go-name: ShapeSchema
  type: object
  required: [dataShapeName, jsonSchema, schemaString, available]
  properties:
    dataShapeName: {type: string}
    jsonSchema: {$ref: ../schemas/document.yaml, description: Empty if none is available.}
    schemaString: {type: string}
    available: {type: boolean}
