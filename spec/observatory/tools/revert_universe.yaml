name: revert_universe
title: Revert a universe
description: >-
  Restores a universe to an earlier version, as a new version, so that no history is lost. Also brings back a deleted
  universe.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    version: {type: integer, minimum: 0, description: "0 is as created. Only a deleted universe needs none."}
    expectedVersion: {$ref: ../../shared/expected-version.yaml}
    requestId: {$ref: ../../shared/request-id.yaml}
output:
  type: object
  additionalProperties: false
  required: [version, revertedTo, changeCount]
  properties:
    version: {type: integer, description: The universe's version now.}
    revertedTo: {type: integer}
    changeCount: {type: integer, description: How many entities changed.}
    restored: {type: boolean, description: True if the universe had been deleted.}
examples:
  - description: Back to the start.
    input: {universeId: sol, version: 0}
