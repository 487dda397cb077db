name: list_universes
title: List universes
description: >-
  Lists the universes, newest first.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    deleted: {type: boolean, default: false, description: List the deleted ones instead.}
    limit: {type: integer, minimum: 1, maximum: 200, default: 50, description: Page size.}
    offset: {type: integer, minimum: 0, default: 0, description: The last nextOffset.}
output:
  type: object
  additionalProperties: false
  required: [universes, total]
  properties:
    universes: {type: array, items: {$ref: ../schemas/universe-summary.yaml}}
    total: {type: integer}
    nextOffset: {type: integer, description: Present while there are more.}
examples:
  - input: {}
