type: object
additionalProperties: false
required: [add]
properties:
  add: {type: number, description: What is added to the fluent; it may be negative.}
