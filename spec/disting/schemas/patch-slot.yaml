type: object
additionalProperties: false
required: [algorithm]
properties:
  algorithm: {type: string, minLength: 1, maxLength: 200, description: A name or a guid.}
  name: {type: string, maxLength: 200, description: The slot's own name.}
  specifications: {$ref: specifications.yaml}
  parameters:
    type: object
    maxProperties: 256
    propertyNames: {maxLength: 200}
    additionalProperties: {$ref: value.yaml}
    description: 'Values by parameter name. Where a name repeats, add its number: "Mode #12".'
  mappings:
    type: object
    maxProperties: 256
    propertyNames: {maxLength: 200}
    description: Mappings by parameter name. A source_slot_index counts from the patch's first slot.
    additionalProperties:
      x-go-name: Controls
      type: object
      additionalProperties: false
      properties:
        cv: {$ref: cv-change.yaml}
        midi: {$ref: midi-change.yaml}
