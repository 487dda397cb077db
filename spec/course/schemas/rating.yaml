type: object
required: [score, count]
properties:
  score: {type: number}
  count: {type: number, minimum: 0, description: Attempts.}
