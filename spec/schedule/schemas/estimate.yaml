type: object
description: A three-point duration, for the simulated finish dates. most_likely is the duration if either is absent.
additionalProperties: false
required: [optimistic, pessimistic]
properties:
  optimistic: {$ref: span.yaml}
  most_likely: {$ref: span.yaml}
  pessimistic: {$ref: span.yaml}
