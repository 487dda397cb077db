x-go-name: MIDIChange
description: Sets the parameter between min and max.
type: object
additionalProperties: false
properties:
  enabled: {type: boolean, default: true, description: True unless given.}
  type: {$ref: midi-type.yaml}
  channel: {type: integer, minimum: 1, maximum: 16, description: 1 to 16.}
  cc: {type: integer, minimum: 0, maximum: 127, description: 'The controller or note number, 0 to 127; for a 14-bit pair, 0 to 31.'}
  min:
    $ref: value.yaml
    description: The value at the controller's lowest, in display units or as a label.
  max:
    $ref: value.yaml
    description: The value at its highest.
  symmetric: {type: boolean}
  relative: {type: boolean, description: For endless encoders.}
x-advertise:
  type: object
  description: Sets it between min and max. cc is also a note's number.
  properties:
    enabled: {type: boolean}
    type: {type: string, enum: [cc, note_momentary, note_toggle, cc_14bit_low_first, cc_14bit_high_first, pitch_bend, channel_pressure]}
    channel: {type: integer}
    cc: {type: integer}
    min: {anyOf: [{type: number}, {type: string}]}
    max: {anyOf: [{type: number}, {type: string}]}
    symmetric: {type: boolean}
    relative: {type: boolean}
