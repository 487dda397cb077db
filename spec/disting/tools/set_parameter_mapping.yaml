name: set_parameter_mapping
title: Map CV or MIDI to a parameter
description: >-
  Lets a CV bus or MIDI move a disting NT parameter. Put the CV's source in an earlier slot.
  Fields left out stay. Unmap with cv: {bus: "None"} or midi:
  {enabled: false}.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    parameter_number: {$ref: ../schemas/parameter-number.yaml}
    parameter_name: {$ref: ../schemas/parameter-name.yaml}
    cv: {$ref: ../schemas/cv-change.yaml}
    midi: {$ref: ../schemas/midi-change.yaml}
output:
  x-go-name: MappingResult
  $ref: ../schemas/outcome.yaml
  required: [data]
  properties:
    data: {$ref: ../schemas/mapping.yaml}
examples:
  - description: Sweep the filter by 800 Hz for every 5 V on Aux 2.
    input: {slot_index: 2, parameter_name: Frequency, cv: {bus: Aux 2, delta: 800, volts: 5}}
  - input: {slot_index: 2, parameter_name: Resonance, midi: {channel: 1, cc: 71, min: 0, max: 80}}
