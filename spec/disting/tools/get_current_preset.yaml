name: get_current_preset
title: Get the disting NT's preset
description: >-
  Reads the preset on the disting NT: each slot's algorithm, and its parameters with their current values in
  display units. Start here. detail "full" gives every parameter's range, default, unit and enum labels; "compact"
  gives every value, with each label list once in enum_lists; "summary" gives only the slots. Left out, it is the
  fullest that stays under 40 KB, and the result says which it was.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
overflow: Read one slot at a time with slot_index.
input:
  type: object
  additionalProperties: false
  properties:
    slot_index:
      $ref: ../schemas/slot-index.yaml
      description: Read only this slot, counted from 0.
    detail:
      $ref: ../schemas/detail.yaml
      description: How much to return. By default, the fullest that stays under 40 KB.
output:
  x-go-name: Preset
  $ref: ../schemas/outcome.yaml
  required: [preset_name, detail, slot_count, slots]
  properties:
    preset_name: {type: string}
    detail: {$ref: ../schemas/detail.yaml}
    slot_count: {type: integer}
    slots:
      type: array
      items:
        x-go-name: PresetSlot
        type: object
        required: [slot_index, algorithm, parameter_count]
        properties:
          slot_index: {type: integer}
          algorithm: {$ref: ../schemas/algorithm.yaml}
          specifications: {type: array, items: {type: integer}}
          parameter_count: {type: integer}
          parameters: {type: array, items: {$ref: ../schemas/preset-parameter.yaml}}
    enum_lists: {type: array, items: {type: array, items: {type: string}}}
examples:
  - description: As much of the preset as fits.
    input: {}
  - description: Everything about one slot.
    input: {slot_index: 2, detail: full}
