name: get_routing
title: Get routing and CPU load
description: >-
  Shows the buses that each disting NT slot reads and writes, the free buses and the CPU load. Warns of signals that
  are cut off.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    include_mappings:
      type: boolean
      default: false
      description: Also list CV and MIDI mappings.
output:
  x-go-name: RoutingResult
  $ref: ../schemas/outcome.yaml
  required: [data]
  properties:
    data:
      x-go-name: Overview
      $ref: ../schemas/routing.yaml
      properties:
        cpu:
          x-go-name: Load
          type: object
          required: [audio_percent, overall_percent, slot_percent]
          properties:
            audio_percent: {type: integer, description: The audio thread.}
            overall_percent: {type: integer, description: The whole module.}
            slot_percent: {type: array, items: {type: integer}}
        mappings: {type: array, items: {$ref: ../schemas/mapping.yaml}}
examples:
  - input: {}
  - input: {include_mappings: true}
