type: object
description: A reusable task, which may call itself.
additionalProperties: false
required: [name, methods]
properties:
  name: {type: string, minLength: 1}
  parameters: {$ref: parameters.yaml}
  achieves:
    type: object
    description: 'The goal that it brings about, such as {"at(?p)": "?place"}.'
    minProperties: 1
    maxProperties: 1
    additionalProperties: {$ref: fluent-value.yaml}
  methods:
    type: array
    minItems: 1
    items: {$ref: recipe.yaml}
