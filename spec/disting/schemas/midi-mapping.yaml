x-go-name: MIDIMapping
type: object
required: [channel, cc, min, max, symmetric, relative]
properties:
  type: {$ref: midi-type.yaml}
  channel: {type: integer}
  cc: {type: integer}
  min: {type: number}
  max: {type: number}
  symmetric: {type: boolean}
  relative: {type: boolean}
