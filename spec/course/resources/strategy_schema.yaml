name: strategy_schema
description: The config that a strategy class reads, with an example.
uri: strategies://schema/{implementingClass}
parameters:
  implementingClass: {type: string}
complete: [implementingClass]
output:
  x-go-name: ClassSchema
  type: object
  required: [implementingClass, role, available, description]
  properties:
    implementingClass: {type: string}
    role: {$ref: ../schemas/role.yaml}
    available: {type: boolean}
    description: {type: string}
    schema: {$ref: ../schemas/document.yaml}
    example: {description: A valid config.}
    fields:
      type: array
      items:
        x-go-name: ClassField
        type: object
        required: [name, type, required, description]
        properties:
          name: {type: string}
          type: {type: string}
          required: {type: boolean}
          description: {type: string}
          default: {description: The value when it is left out.}
