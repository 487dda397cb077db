name: create_universe
title: Create a universe
description: >-
  Creates a universe, empty or from a state such as get_universe_state returns, and gives its id. Fill it with
  send_universe_commands.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [name]
  properties:
    name: {type: string, minLength: 1, maxLength: 200, description: What people call it. It need not be unique.}
    state:
      $ref: ../../shared/partial-state.yaml
      x-advertise:
        type: object
        additionalProperties: true
        description: The state to start from, in the form that get_universe_state returns. What is left out is empty.
    requestId: {$ref: ../../shared/request-id.yaml}
output:
  $ref: ../schemas/universe-summary.yaml
  required: [warnings]
  properties:
    warnings: {type: array, items: {type: string}}
examples:
  - input: {name: Alpha Centauri}
