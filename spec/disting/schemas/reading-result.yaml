$ref: outcome.yaml
required: [data]
properties:
  data: {$ref: reading.yaml}
