description: The value of a fluent.
anyOf:
  - {type: string}
  - {type: number}
  - {type: boolean}
