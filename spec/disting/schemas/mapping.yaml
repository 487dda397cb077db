description: What controls one parameter. A kind that is absent is not mapped.
$ref: address.yaml
properties:
  cv: {$ref: cv-mapping.yaml}
  midi: {$ref: midi-mapping.yaml}
