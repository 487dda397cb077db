description: A call that failed.
type: object
required: [success, error]
properties:
  success: {const: false}
  error: {type: string, description: 'What went wrong, and how to fix it.'}
  data: {$ref: batch.yaml}
  simulated: {$ref: simulated.yaml}
  warnings: {$ref: warnings.yaml}
