x-go-name: CVChange
description: Adds voltage × delta / volts.
type: object
additionalProperties: false
properties:
  bus: {type: string, maxLength: 200, description: 'A label such as "Input 3" or "Aux 1", or "None".'}
  delta: {type: number, description: 'The change at full volts, in the parameter''s display units; may be negative.'}
  volts: {type: integer, minimum: 1, maximum: 12, description: 'The voltage that gives delta, 1 to 12.'}
  unipolar: {type: boolean, description: Ignore negative voltages.}
  gate: {type: boolean, description: Treat the CV as on or off.}
  source: {$ref: cv-source.yaml}
  source_slot_index:
    $ref: slot-index.yaml
    description: The slot whose outputs are the source.
x-advertise:
  type: object
  description: Adds voltage × delta / volts, in display units.
  properties:
    bus: {type: string}
    delta: {type: number}
    volts: {type: integer}
    unipolar: {type: boolean}
    gate: {type: boolean}
    source: {type: string, enum: [own_inputs, module_inputs, slot_outputs]}
    source_slot_index: {type: integer}
