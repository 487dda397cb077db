$ref: setting.yaml
required: [slot_index, parameter_number, parameter_name]
properties:
  slot_index: {type: integer}
  parameter_number: {type: integer}
  parameter_name: {type: string}
  previous_value: {type: number, description: 'After a write, what it replaced.'}
  cv: {$ref: cv-mapping.yaml}
  midi: {$ref: midi-mapping.yaml}
