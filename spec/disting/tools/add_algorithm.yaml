name: add_algorithm
title: Add an algorithm
description: >-
  Adds an algorithm to the disting NT's preset, chosen by exactly one of algorithm_guid and algorithm_name (see
  search_algorithms), and waits until the module shows it. Returns its slot, its parameters' names, and the preset's
  routing with free buses and warnings. A slot hears only earlier slots, so put a source before what it feeds.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    algorithm_guid: {type: string, maxLength: 200, description: 'Four characters, case-sensitive, such as "lfo ".'}
    algorithm_name: {type: string, maxLength: 200, description: 'The name, in any case, or words that only one name has.'}
    slot_index:
      $ref: ../schemas/slot-index.yaml
      description: Where to insert it, counted from 0; later slots move up one. By default it goes last.
    specifications:
      type: array
      maxItems: 3
      items: {type: integer, minimum: -32768, maximum: 32767}
      description: Values in the order that search_algorithms lists them. Those left out take their defaults.
    requestId: {$ref: ../schemas/request-id.yaml}
output: {$ref: ../schemas/slot-result.yaml}
examples:
  - input: {algorithm_name: Delay}
  - description: Two LFOs, ahead of everything else.
    input: {algorithm_guid: 'lfo ', slot_index: 0, specifications: [2]}
