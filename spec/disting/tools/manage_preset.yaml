name: manage_preset
title: New, rename, load or save a preset
description: >-
  Acts on the disting NT's whole preset. "new" empties it, and takes an optional name. "rename" gives name to the
  preset, or with slot_index to that slot. "load" replaces it with a file on the SD card, given by name or path, or
  with append adds the file's slots to it. "save" writes it to the SD card under its name, or under name; an existing
  file is replaced only with overwrite: true, so ask the user first. If confirmed is false, the module did not show
  that it saved: tell the user so. No other tool saves. undo_edit takes back all but a save.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [action]
  properties:
    action: {x-go-name: PresetAction, type: string, enum: [new, rename, load, save], description: What to do.}
    name: {type: string, maxLength: 200, description: 'Plain ASCII: up to 20 characters for a preset, 23 for a slot.'}
    slot_index:
      $ref: ../schemas/slot-index.yaml
      description: 'For rename: the slot to name, counted from 0. Leave it out to name the preset.'
    path: {type: string, maxLength: 255, description: 'For load: a file on the SD card, such as /presets/Demo.json.'}
    append: {type: boolean, default: false, description: 'For load: keep the current slots.'}
    overwrite: {type: boolean, default: false, description: 'For save: replace a file of the same name.'}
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
        confirmed: {type: boolean, description: 'For save: whether the module showed that it wrote the file.'}
examples:
  - input: {action: save, name: Night drone}
  - input: {action: rename, slot_index: 1, name: Slow sweep}
  - input: {action: load, path: /presets/Demo.json}
