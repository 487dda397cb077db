type: object
required: [strategies, total]
properties:
  role: {$ref: role.yaml}
  strategies: {type: array, items: {$ref: strategy-summary.yaml}}
  total: {type: integer}
  next: {$ref: next.yaml}
