name: set_parameter_value
title: Set a parameter
description: >-
  Sets a disting NT parameter and reads it back. Give the value as the module shows it: "1.2 kHz", "Saw", a sample's
  name, or a bus such as "Aux 1" to route. A number is in display units, or an enum's index.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index, value]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    parameter_number: {$ref: ../schemas/parameter-number.yaml}
    parameter_name: {$ref: ../schemas/parameter-name.yaml}
    value: {$ref: ../schemas/value.yaml}
output: {$ref: ../schemas/reading-result.yaml}
examples:
  - description: Send the filter's lowpass to Output 3.
    input: {slot_index: 2, parameter_name: Lowpass output, value: Output 3}
  - input: {slot_index: 2, parameter_name: Resonance, value: 42.5}
