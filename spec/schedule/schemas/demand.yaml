description: The amount of each resource, or a list of names for one of each.
anyOf:
  - type: object
    additionalProperties: {type: number, minimum: 0}
  - type: array
    items: {type: string}
