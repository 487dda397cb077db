type: object
additionalProperties: false
required: [status, reason, schedule, analysis]
properties:
  status: {$ref: status.yaml}
  reason: {type: string}
  schedule:
    type: array
    maxItems: 0
    items: {$ref: row.yaml}
    x-advertise: {type: array, items: {type: object}}
  analysis: {$ref: analysis.yaml}
