name: get_universe_state
title: Get universe state
description: >-
  Returns one universe whole: every body, group, belt, field, disk and nebula, and the simulated time. That is up to
  1 KB a body, so prefer query_universe for a big universe or a few facts.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
overflow: Read it a page at a time with query_universe.
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
output: {$ref: ../../shared/state.yaml}
examples:
  - input: {universeId: sol}
