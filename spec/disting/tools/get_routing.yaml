name: get_routing
title: Get routing and CPU load
description: >-
  Shows the disting NT's signal flow and CPU load: the buses that each slot reads and writes, the buses that are
  free, and the load of the module and of each slot. Warnings name a bus that is read before anything writes it, and a
  signal that is overwritten or goes nowhere. To change routing, set a slot's input and output parameters with
  set_parameter_value.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    include_mappings:
      type: boolean
      default: false
      description: Also list every CV and MIDI mapping. Slower, since each parameter is asked.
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
