name: get_universe_history
title: Get a universe's history
description: >-
  Lists a universe's versions, newest first: when, by whom and by what command each was made, and what it changed.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    limit: {type: integer, minimum: 1, maximum: 200, default: 20, description: Page size.}
    before: {type: integer, minimum: 0, description: The last nextBefore.}
    version: {type: integer, minimum: 0, description: "Only this version, in more detail."}
    offset: {type: integer, minimum: 0, default: 0, description: "Versions to skip; with version, changes."}
output:
  type: object
  additionalProperties: false
  required: [version, entries]
  properties:
    version: {type: integer, description: The universe's version now.}
    entries: {type: array, items: {$ref: ../schemas/history-entry.yaml}}
    nextBefore: {type: integer, description: Present while there are older versions.}
    nextOffset: {type: integer, description: Present while the one version asked for has more changes.}
examples:
  - input: {universeId: sol, limit: 5}
