name: get_parameter_value
title: Get a parameter
description: >-
  Reads one parameter of a disting NT slot, chosen by exactly one of parameter_number and parameter_name: its value
  in display units, its range, its enum labels or the module's text for it, and its CV and MIDI mappings if it has any.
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
