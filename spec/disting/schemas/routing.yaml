type: object
required: [slots, free_buses]
properties:
  slots:
    type: array
    items:
      x-go-name: SlotRouting
      type: object
      required: [slot_index, algorithm, reads, writes, replaces, mapping_reads]
      properties:
        slot_index: {type: integer}
        algorithm: {$ref: algorithm.yaml}
        reads: {type: array, items: {type: string}}
        writes: {type: array, items: {type: string}}
        replaces: {type: array, items: {type: string}, description: The written buses that it does not add to.}
        mapping_reads: {type: array, items: {type: string}, description: Buses that its CV mappings read.}
  free_buses: {type: array, items: {type: string}, description: Outputs and aux buses that no slot uses.}
