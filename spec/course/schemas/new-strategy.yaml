type: object
# Closed, since a config under a wrong key would make an empty strategy that can never be deleted.
additionalProperties: false
required: [name, description, implementingClass]
properties:
  name: {type: string, minLength: 1, maxLength: 200, description: Filters run in the alphabetical order of their names.}
  description: {type: string, maxLength: 10000, description: What it is for; may be empty.}
  implementingClass: {$ref: ../families/strategy-class/family.yaml}
  serializedData:
    x-go-type: json.RawMessage
    type: [string, object, array]
    x-advertise:
      type: string
      description: The class's config as JSON text (an object is taken too). See strategies://schema/CLASS.
  learnable:
    x-go-name: Learnable
    type: object
    description: A weight that varies by learner. It is an exponent on a filter's effect, and a generator's share of a mean.
    required: [weight, confidence, sampleSize]
    additionalProperties: false
    properties:
      weight: {type: number, exclusiveMinimum: 0, x-advertise: {type: number, description: Above 0; 1 is neutral.}}
      confidence: {type: number, minimum: 0, maximum: 1, description: From 0 to 1; higher narrows the variation.}
      sampleSize: {type: integer, minimum: 0}
  staticWeight: {type: boolean, description: Gives every learner exactly learnable.weight.}
  requestId: {$ref: request-id.yaml}
