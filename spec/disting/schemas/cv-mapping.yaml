x-go-name: CVMapping
description: Adds voltage × delta / volts to the parameter.
type: object
required: [bus, delta, volts, unipolar, gate, source]
properties:
  bus: {type: string}
  delta: {type: number}
  volts: {type: integer}
  unipolar: {type: boolean}
  gate: {type: boolean}
  source: {$ref: cv-source.yaml}
  source_slot_index: {type: integer}
