type: object
# Closed, since a config under a wrong key would make an empty strategy that can never be deleted.
additionalProperties: false
required: [name, description, implementingClass]
properties:
  name: {type: string, minLength: 1, maxLength: 200, description: Filters run in order of name.}
  description: {type: string, maxLength: 10000, description: May be empty.}
  implementingClass: {$ref: ../families/strategy-class/family.yaml}
  serializedData:
    x-go-type: json.RawMessage
    type: [string, object, array]
    x-advertise:
      type: string
      description: The config as JSON text.
  learnable:
    x-go-name: Learnable
    type: object
    description: A weight that varies by learner. It is an exponent on a filter's effect, and a generator's share of a mean.
    x-advertise: {type: object, description: "A weight that varies by learner: {weight, confidence, sampleSize}."}
    required: [weight, confidence, sampleSize]
    additionalProperties: false
    properties:
      weight: {type: number, exclusiveMinimum: 0, description: Above 0; 1 is neutral.}
      confidence: {type: number, minimum: 0, maximum: 1, description: From 0 to 1; higher narrows the variation.}
      sampleSize: {type: integer, minimum: 0}
  staticWeight: {type: boolean, description: Stops it varying.}
  confirm: {type: boolean, default: false, description: Stores one that locks cards for ever.}
  requestId: {$ref: request-id.yaml}
