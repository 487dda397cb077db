type: object
required: [success, message]
properties:
  success: {const: true}
  message: {type: string}
  simulated: {$ref: simulated.yaml}
  warnings: {$ref: warnings.yaml}
