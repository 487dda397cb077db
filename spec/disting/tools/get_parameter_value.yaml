name: get_parameter_value
title: Get a parameter
description: >-
  Reads a disting NT parameter: its value, range, labels and mappings.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    parameter_number: {$ref: ../schemas/parameter-number.yaml}
    parameter_name: {$ref: ../schemas/parameter-name.yaml}
output: {$ref: ../schemas/reading-result.yaml}
examples:
  - input: {slot_index: 2, parameter_name: Frequency}
