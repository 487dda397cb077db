name: get_universe_history
title: Get a universe's history
description: >-
  Lists a universe's versions, newest first: when each was made, by what command, and which entities it changed.
  Version 0 is the universe as created. Ask for one version to get a long command or a long list of changes.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    limit: {type: integer, minimum: 1, maximum: 200, default: 20, description: "The most versions to return: 20 by default, up to 200."}
    before: {type: integer, minimum: 0, description: "Only versions below this one: the nextBefore of the page before."}
    version: {type: integer, minimum: 0, description: "Only this version, in more detail."}
    offset: {type: integer, minimum: 0, default: 0, description: "How many versions to skip; with version, how many of its changes (the nextOffset of the page before)."}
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
