name: undo_edit
title: Undo the last edits
description: >-
  Takes back the latest edits that these tools made to the disting NT, newest first: values, mappings, names, adds,
  removes, moves, new and load. Each call that edited is one step. An edit is refused if what it touched has since been
  changed on the module; forget: true then drops it from the history so that older edits can be reached. A save cannot be undone.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    steps: {type: integer, minimum: 1, maximum: 50, default: 1, description: How many edits; 1 by default.}
    forget: {type: boolean, default: false, description: Drop the edits from the history and leave the module as it is.}
    requestId: {$ref: ../schemas/request-id.yaml}
output:
  x-go-name: UndoResult
  $ref: ../schemas/outcome.yaml
  required: [data]
  properties:
    data:
      x-go-name: Undone
      type: object
      required: [edits, remaining]
      properties:
        edits: {type: array, items: {type: string}, description: 'What was undone or forgotten, newest first.'}
        remaining: {type: integer}
        next: {type: string, description: What another call would undo.}
examples:
  - input: {}
