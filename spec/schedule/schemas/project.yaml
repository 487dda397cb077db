type: object
additionalProperties: false
properties:
  release: {$ref: moment.yaml, description: The earliest start of its activities.}
  due: {$ref: moment.yaml, description: When it should end. Unlike a deadline it may be missed.}
  due_date: {$ref: moment.yaml, description: Another spelling of due.}
  weight: {type: number, minimum: 0, maximum: 1000000, default: 1, description: The cost of each time unit of lateness.}
