type: object
additionalProperties: false
required: [status, reason, schedule, analysis]
properties:
  status: {$ref: status.yaml}
  reason: {type: string}
  schedule:
    type: array
    items: {$ref: row.yaml}
  analysis: {$ref: analysis.yaml}
