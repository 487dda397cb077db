type: object
required: [guid, name, specifications]
properties:
  guid: {type: string}
  name: {type: string}
  is_plugin: {type: boolean}
  specifications:
    type: array
    items:
      x-go-name: Specification
      type: object
      required: [name, min_value, max_value, default_value]
      properties:
        name: {type: string}
        min_value: {type: integer}
        max_value: {type: integer}
        default_value: {type: integer}
        suffix: {type: string}
