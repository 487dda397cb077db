description: A number of time units, or ISO 8601 such as PT2H30M.
anyOf:
  - {type: number}
  - {type: string}
