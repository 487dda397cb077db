name: manage_files
title: Manage the SD card's files
description: >-
  The disting NT's SD card. upload and download copy a file; a script or plug-in is then usable. backup and restore
  copy a folder (/presets by default), skipping what is unchanged. With a .zip local_path, backup packs a preset with
  its samples, wavetables and scripts, and restore unpacks it. No undo.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [action]
  properties:
    action: {x-go-name: FileAction, type: string, enum: [list, upload, download, move, make_folder, delete, backup, restore], description: What to do.}
    path: {type: string, maxLength: 255, description: On the card.}
    local_path: {type: string, maxLength: 4096, x-blank: drop, description: On this computer.}
    to: {type: string, maxLength: 255, x-blank: drop, description: For move.}
    overwrite: {type: boolean, default: false, description: Replace files. Ask first.}
    offset: {type: integer, minimum: 0, default: 0, description: For list.}
output:
  x-go-name: FilesResult
  $ref: ../schemas/outcome.yaml
  required: [data]
  properties:
    data:
      x-go-name: Files
      type: object
      required: [path]
      properties:
        path: {type: string, description: 'On the card; after a move or an upload, where the file now is.'}
        local_path: {type: string}
        entries:
          type: array
          items:
            x-go-name: FileEntry
            type: object
            required: [name, is_folder, size, modified]
            properties:
              name: {type: string}
              is_folder: {type: boolean}
              size: {type: integer}
              modified: {type: string, description: 'By the module''s clock, with no zone.'}
        next_offset: {type: integer, description: Present if the folder has more entries.}
        copied: {type: integer, description: Files that were transferred.}
        unchanged: {type: integer, description: Files that were skipped.}
        bytes: {type: integer}
        files: {type: array, items: {type: string}, description: The card's paths of the first that were transferred.}
        plugins: {type: array, items: {$ref: ../schemas/library-entry.yaml}, description: Algorithms that the files brought.}
examples:
  - input: {action: list, path: /presets}
  - input: {action: make_folder, path: /samples/Field recordings}
