name: add_algorithm
title: Add an algorithm
description: >-
  Adds an algorithm to the disting NT's preset. Returns its parameters' names and the routing.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    algorithm_guid: {type: string, maxLength: 200, description: 'Such as "lfo ".'}
    algorithm_name: {type: string, maxLength: 200, description: Or its name.}
    slot_index:
      $ref: ../schemas/slot-index.yaml
      description: From 0; last by default.
    specifications: {$ref: ../schemas/specifications.yaml}
    requestId: {$ref: ../schemas/request-id.yaml}
output: {$ref: ../schemas/slot-result.yaml}
examples:
  - input: {algorithm_name: Delay}
  - description: Two LFOs, ahead of everything else.
    input: {algorithm_guid: 'lfo ', slot_index: 0, specifications: [2]}
