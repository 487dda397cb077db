name: get_parameter_enum_values
title: List an enum parameter's labels
description: >-
  Lists the labels of a disting NT enum parameter, by index.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    parameter_number: {$ref: ../schemas/parameter-number.yaml}
    parameter_name: {$ref: ../schemas/parameter-name.yaml}
output:
  x-go-name: LabelsResult
  $ref: ../schemas/outcome.yaml
  required: [data]
  properties:
    data:
      x-go-name: Labels
      $ref: ../schemas/address.yaml
      required: [enum_values, current_value_index, is_enum, enum_value, min_value, max_value]
      properties:
        enum_values: {type: array, items: {type: string}}
        current_value_index: {type: integer}
        is_enum: {const: true}
        enum_value: {type: string}
        min_value: {type: integer, description: The first index that can be chosen.}
        max_value: {type: integer}
examples:
  - input: {slot_index: 1, parameter_name: Shape}
