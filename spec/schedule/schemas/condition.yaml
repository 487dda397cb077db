description: The value that a fluent must have, or its bounds.
anyOf:
  - {type: string}
  - {type: number}
  - {type: boolean}
  - {$ref: bounds.yaml}
