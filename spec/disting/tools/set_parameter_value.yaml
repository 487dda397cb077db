name: set_parameter_value
title: Set a parameter
description: >-
  Sets one parameter of a disting NT slot, chosen by exactly one of parameter_number and parameter_name, and returns
  the value read back with the module's text for it. Numbers are in display units (120.5 for 120.5 BPM). On an enum
  a string is a label and a number is an index. Routing is done here too: set an input or output parameter to a bus
  label such as "Output 3" or "Aux 1", and warnings say if that cuts a signal off. A value out of range is refused.
  Where the text shows another number than the value, the value is on a scale of its own: go by the text. The preset
  is not saved.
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
