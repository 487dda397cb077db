name: get_universe_state
title: Get universe state
description: >-
  Returns one universe whole, at up to 1 KB a body. Prefer query_universe for a big one or a few facts.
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
