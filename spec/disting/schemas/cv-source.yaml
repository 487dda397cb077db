x-go-name: CVSource
type: string
enum: [own_inputs, module_inputs, slot_outputs]
description: >-
  Where the bus is sampled: as it reaches this slot (the usual way), at the module's sockets, or as
  source_slot_index leaves it.
