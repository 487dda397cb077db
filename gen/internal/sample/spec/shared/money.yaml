type: object
additionalProperties: false
required: [cents]
properties:
  cents: {type: integer}
  serial: {type: integer, format: uint64}
