description: A resource's name, or a list of names of which one is needed.
anyOf:
  - {type: string}
  - {type: array, minItems: 1, items: {type: string}}
