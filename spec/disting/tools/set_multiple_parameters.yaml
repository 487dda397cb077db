name: set_multiple_parameters
title: Set several parameters
description: >-
  Sets up to 256 parameters of one disting NT slot, in order, with labels and numbers mixed as in
  set_parameter_value. All are checked before any is written. data.results has one entry each; if the call fails, their
  status says exactly what was applied. One undo_edit takes back the whole call.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index, parameters]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    parameters:
      description: The writes, each with a value and exactly one of parameter_number and parameter_name.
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
