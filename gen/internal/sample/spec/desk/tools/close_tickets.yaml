name: close_tickets
description: Closes the tickets of one assignee, or asks whether to close all.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    assignee: {type: string}
    olderThan: {type: integer}
    notify: {type: boolean, default: true}
    requestId: {type: string, x-blank: drop}
output:
  type: object
  required: [closed]
  properties:
    closed: {type: array, items: {$ref: ../schemas/row.yaml}}
