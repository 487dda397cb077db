type: object
description: A three-point duration, for the simulated finish dates. Give most_likely, the activity's duration, or both.
additionalProperties: false
required: [optimistic, pessimistic]
properties:
  optimistic: {$ref: span.yaml}
  most_likely: {$ref: span.yaml}
  pessimistic: {$ref: span.yaml}
