name: undo_edit
title: Undo the last edits
description: >-
  Takes back the latest edits to the disting NT's preset, but not saves. Refused if what they touched has changed
  since.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    steps: {type: integer, minimum: 1, maximum: 50, default: 1, description: How many.}
    forget: {type: boolean, default: false, description: Only drop them from the history.}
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
        authors: {type: array, items: {type: string}, description: "Who made each of them, where callers sign in."}
        remaining: {type: integer}
        next: {type: string, description: What another call would undo.}
        next_author: {type: string}
examples:
  - input: {}
