description: A resource, or just its capacity.
anyOf:
  - {$ref: resource.yaml}
  - {type: number, minimum: 0}
