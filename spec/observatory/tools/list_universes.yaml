name: list_universes
title: List universes
description: Lists the universes, newest first, each with its id, name, version and number of bodies.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    limit: {type: integer, minimum: 1, maximum: 200, default: 50, description: "The most to return: 50 by default, up to 200."}
    offset: {type: integer, minimum: 0, default: 0, description: The nextOffset of the page before.}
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
