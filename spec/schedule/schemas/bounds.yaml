type: object
additionalProperties: false
minProperties: 1
properties:
  min: {type: number}
  max: {type: number}
  not: {$ref: fluent-value.yaml, description: A value that the fluent must not have.}
