allOf:
  - type: object
    required: [parameter_number, name]
    properties:
      parameter_number: {type: integer}
      name: {type: string}
  - $ref: setting.yaml
  - type: object
    properties:
      default_value: {type: number}
      unit: {type: integer, description: The module's unit number; 1 is an enum.}
      enum_list: {type: integer, description: 'In compact detail, which of enum_lists holds the labels.'}
