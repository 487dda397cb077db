description: >-
  How much there is at any one time or, if not renewable, in all. A list gives a capacity that changes,
  and there is none before its first step.
anyOf:
  - {type: number, minimum: 0}
  - type: array
    minItems: 1
    maxItems: 10000
    items:
      type: object
      x-go-name: CapacityStep
      additionalProperties: false
      required: [capacity]
      properties:
        from: {$ref: moment.yaml, description: The start of the plan by default.}
        capacity: {type: number, minimum: 0}
