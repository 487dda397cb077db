name: set_multiple_parameters
title: Set several parameters
description: >-
  Sets several parameters of a disting NT slot, in order, as one edit. If one fails, the earlier ones are put back.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index, parameters]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    parameters:
      description: Each as in set_parameter_value.
      x-advertise:
        type: array
        description: Each as in set_parameter_value.
        items:
          type: object
          required: [value]
          properties:
            parameter_number: {type: integer}
            parameter_name: {type: string}
            value: {anyOf: [{type: number}, {type: string}]}
      type: array
      minItems: 1
      maxItems: 256
      items:
        x-go-name: Assignment
        type: object
        additionalProperties: false
        required: [value]
        properties:
          parameter_number: {$ref: ../schemas/parameter-number.yaml}
          parameter_name: {$ref: ../schemas/parameter-name.yaml}
          value: {$ref: ../schemas/value.yaml}
output:
  x-go-name: BatchResult
  $ref: ../schemas/outcome.yaml
  required: [data]
  properties:
    data: {$ref: ../schemas/batch.yaml}
examples:
  - input:
      slot_index: 1
      parameters:
        - {parameter_name: Shape, value: Triangle}
        - {parameter_name: Level, value: 2.5}
