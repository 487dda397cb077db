$ref: outcome.yaml
required: [data]
properties:
  data:
    x-go-name: SlotChange
    type: object
    required: [slot_index, algorithm, slot_count]
    properties:
      slot_index: {type: integer, description: 'Where the algorithm now is, or was until removed.'}
      algorithm: {$ref: algorithm.yaml}
      slot_count: {type: integer}
      specifications: {type: array, items: {type: integer}}
      parameter_names: {type: array, items: {type: string}, description: 'Of an added algorithm, by number.'}
      routing: {$ref: routing.yaml}
