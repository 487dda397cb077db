name: revert_universe
title: Revert a universe
description: >-
  Restores a universe to how it was at an earlier version, its time included. The revert is itself a new version, so
  no history is lost and it can be undone. get_universe_history lists the versions.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId, version]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    version: {type: integer, minimum: 0, description: The version to restore; 0 is the universe as created.}
    expectedVersion: {$ref: ../../shared/expected-version.yaml}
    requestId: {$ref: ../../shared/request-id.yaml}
output:
  type: object
  additionalProperties: false
  required: [version, revertedTo, changeCount]
  properties:
    version: {type: integer, description: The new version.}
    revertedTo: {type: integer}
    changeCount: {type: integer, description: How many entities changed.}
examples:
  - description: Back to the start.
    input: {universeId: sol, version: 0}
