type: object
additionalProperties: false
required: [id, field, value, from]
properties:
  id: {type: string, description: The body's.}
  field: {type: string, description: The catalogue's tag.}
  value: {type: number, description: In the catalogue's unit.}
  from: {type: string}
