description: A fluent's new value, or what is added to it.
anyOf:
  - {type: string}
  - {type: number}
  - {type: boolean}
  - {$ref: increment.yaml}
