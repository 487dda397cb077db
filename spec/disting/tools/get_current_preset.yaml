name: get_current_preset
title: Get the disting NT's preset
description: >-
  Reads the disting NT's slots, parameters and values. Start here. Slots run in order, and each hears only
  earlier ones.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
overflow: Read one slot at a time with slot_index.
input:
  type: object
  additionalProperties: false
  properties:
    slot_index:
      $ref: ../schemas/slot-index.yaml
      description: Only this slot.
    detail:
      $ref: ../schemas/detail.yaml
      description: By default the fullest under 40 KB. patch gives build_preset's arguments.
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
    patch:
      x-go-name: Patch
      description: With detail "patch", the arguments with which build_preset makes this preset again.
      type: object
      required: [name, slots]
      properties:
        name: {type: string}
        slots: {type: array, items: {$ref: ../schemas/patch-slot.yaml}}
    enum_lists: {type: array, items: {type: array, items: {type: string}}}
examples:
  - description: As much of the preset as fits.
    input: {}
  - description: The preset as a text to keep, compare and build again.
    input: {detail: patch}
  - description: Everything about one slot.
    input: {slot_index: 2, detail: full}
