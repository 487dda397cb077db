description: How many people with each skill it needs, or a list for one of each. The solver picks them.
anyOf:
  - type: object
    additionalProperties: {type: integer, minimum: 0, maximum: 1000000}
  - type: array
    items: {type: string}
