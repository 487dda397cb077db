type: object
description: One way to do an activity. Its resources add to the activity's own.
x-near-miss: refuse
required: [duration]
properties:
  duration: {$ref: span.yaml}
  resources: {$ref: demand.yaml}
  required_resources: {$ref: demand.yaml, description: Another spelling of resources.}
