type: object
required: [slot_index, parameter_number, parameter_name]
properties:
  slot_index: {type: integer}
  parameter_number: {type: integer}
  parameter_name: {type: string}
