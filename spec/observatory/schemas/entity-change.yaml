type: object
additionalProperties: false
required: [kind, id, change]
properties:
  kind: {$ref: entity-kind.yaml}
  id: {type: string}
  change: {type: string, enum: [added, updated, removed], x-go-name: ChangeType}
