oneOf:
  - type: object
    additionalProperties: false
    required: [kind, litres]
    x-attributes: {course: starter}
    examples: [{kind: soup, litres: 0.5}]
    properties:
      kind: {const: soup}
      litres: {type: number, exclusiveMinimum: 0, maximum: 2}
  - type: object
    required: [kind, slices]
    x-attributes: {course: main}
    properties:
      kind: {const: pizza}
      slices: {type: integer, minimum: 1, maximum: 12}
      topping: {$ref: ../families/topping/family.yaml}
