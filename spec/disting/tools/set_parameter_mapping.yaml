name: set_parameter_mapping
title: Map CV or MIDI to a parameter
description: >-
  Lets a CV bus or a MIDI controller move a disting NT parameter, chosen by exactly one of parameter_number and
  parameter_name. Give cv, midi or both; fields left out keep their values. To modulate from an LFO, set the LFO's
  output to a free bus (see get_routing), keep the LFO in an earlier slot, and give that bus here. Unmap with
  cv: {bus: "None"} or midi: {enabled: false}. Returns the mappings read back; get_parameter_value shows them too.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slot_index]
  properties:
    slot_index: {$ref: ../schemas/slot-index.yaml}
    parameter_number: {$ref: ../schemas/parameter-number.yaml}
    parameter_name: {$ref: ../schemas/parameter-name.yaml}
    cv:
      x-go-name: CVChange
      description: Adds voltage × delta / volts to the parameter.
      type: object
      additionalProperties: false
      properties:
        bus: {type: string, maxLength: 200, description: 'A label such as "Input 3" or "Aux 1", or "None".'}
        delta: {type: number, description: 'The change at full volts, in the parameter''s display units; may be negative.'}
        volts: {type: integer, minimum: 1, maximum: 12, description: 'The voltage that gives delta, 1 to 12.'}
        unipolar: {type: boolean, description: Ignore negative voltages.}
        gate: {type: boolean, description: Treat the CV as on or off.}
        source: {$ref: ../schemas/cv-source.yaml}
        source_slot_index:
          $ref: ../schemas/slot-index.yaml
          description: The slot whose outputs are the source.
    midi:
      x-go-name: MIDIChange
      description: Sets the parameter between min and max.
      type: object
      additionalProperties: false
      properties:
        enabled: {type: boolean, default: true, description: True unless given.}
        type: {$ref: ../schemas/midi-type.yaml}
        channel: {type: integer, minimum: 1, maximum: 16, description: 1 to 16.}
        cc: {type: integer, minimum: 0, maximum: 127, description: 'The controller or note number, 0 to 127.'}
        min:
          $ref: ../schemas/value.yaml
          description: The value at the controller's lowest, in display units or as a label.
        max:
          $ref: ../schemas/value.yaml
          description: The value at its highest.
        symmetric: {type: boolean}
        relative: {type: boolean, description: For endless encoders.}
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
