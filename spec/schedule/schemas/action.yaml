type: object
description: A reusable activity. Its parameters, such as ?x, are replaced in fluents, values and resource names.
additionalProperties: false
required: [name, duration]
properties:
  name: {type: string, minLength: 1}
  parameters: {$ref: parameters.yaml}
  duration: {$ref: span.yaml}
  resources: {$ref: demand.yaml}
  requires: {$ref: conditions.yaml}
  effects:
    type: object
    additionalProperties: {$ref: effect.yaml}
