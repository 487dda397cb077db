type: object
description: One way to do an activity. Its resources add to the activity's own.
x-near-miss: refuse
required: [duration]
properties:
  duration: {$ref: span.yaml}
  resources: {$ref: demand.yaml}
  cost: {type: number, minimum: 0, maximum: 1000000000000, description: A fixed cost that adds to the activity's own.}
  required_resources: {$ref: demand.yaml, description: Another spelling of resources.}
