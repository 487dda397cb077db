name: manage_preset
title: New, rename, load or save a preset
description: >-
  Empties the disting NT's preset (new), renames it or a slot, loads one from the SD card by name or path, or saves it
  there. No other tool saves. undo_edit takes back all but a save.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [action]
  properties:
    action: {x-go-name: PresetAction, type: string, enum: [new, rename, load, save], description: What to do.}
    name: {type: string, maxLength: 200, description: 'ASCII, up to 20 characters.'}
    slot_index:
      $ref: ../schemas/slot-index.yaml
      description: A slot to rename.
    path: {type: string, maxLength: 255, description: A file to load.}
    append: {type: boolean, default: false, description: Load after the current slots.}
    overwrite: {type: boolean, default: false, description: Save over a file. Ask first.}
    confirm: {$ref: ../schemas/confirm.yaml}
    requestId: {$ref: ../schemas/request-id.yaml}
output:
  x-go-name: PresetResult
  $ref: ../schemas/outcome.yaml
  required: [data]
  properties:
    data:
      x-go-name: PresetState
      type: object
      required: [preset_name, algorithms]
      properties:
        preset_name: {type: string}
        algorithms: {type: array, items: {$ref: ../schemas/algorithm.yaml}, description: By slot.}
        path: {type: string, description: The file that was loaded or saved.}
        confirmed: {type: boolean, description: 'For save: whether the card lists the file. False only before firmware 1.10.'}
examples:
  - input: {action: save, name: Night drone}
  - input: {action: rename, slot_index: 1, name: Slow sweep}
  - input: {action: load, path: /presets/Demo.json}
