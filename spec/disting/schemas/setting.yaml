description: A parameter's current value.
type: object
required: [value]
properties:
  value: {type: number, description: 'In display units; for an enum, the index.'}
  min_value: {type: number}
  max_value: {type: number}
  suffix: {type: string, description: 'The unit, such as Hz.'}
  text: {type: string, description: The value as the module shows it.}
  is_enum: {type: boolean}
  enum_values:
    type: array
    items: {type: string}
    description: Labels indexed by value. Only those from min_value to max_value can be chosen.
  enum_value: {type: string}
  is_disabled: {type: boolean, description: Greyed out by another setting.}
