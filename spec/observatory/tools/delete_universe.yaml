name: delete_universe
title: Delete a universe
description: Deletes a universe and its whole history. This cannot be undone; revert_universe undoes edits.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    expectedVersion: {$ref: ../../shared/expected-version.yaml}
output:
  type: object
  additionalProperties: false
  required: [deleted]
  properties:
    deleted: {$ref: ../schemas/universe-summary.yaml}
examples:
  - input: {universeId: 3f2b8c1e-5d47-4a09-9c63-7e1a0b6d2f58}
