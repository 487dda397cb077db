name: delete_universe
title: Delete a universe
description: >-
  Deletes a universe. revert_universe restores it with its history, unless it is purged.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    purge: {type: boolean, default: false, description: "Remove it for good, even if it is already deleted."}
    expectedVersion: {$ref: ../../shared/expected-version.yaml}
output:
  type: object
  additionalProperties: false
  required: [deleted, purged]
  properties:
    deleted: {$ref: ../schemas/universe-summary.yaml}
    purged: {type: boolean}
examples:
  - input: {universeId: 3f2b8c1e-5d47-4a09-9c63-7e1a0b6d2f58}
