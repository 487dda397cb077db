name: send_universe_commands
title: Send several universe commands
description: >-
  Applies commands of send_universe_command in order, all or nothing. Each that changes something gets a version; to undo
  them all, revert to previousVersion.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId, commands]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    commands:
      type: array
      items: {$ref: ../../shared/command.yaml}
      x-advertise:
        type: array
        description: 'Each such as {"type": "removeStar", "id": "moon"}.'
        items: {type: object, required: [type], properties: {type: {type: string}}, additionalProperties: true}
    dryRun: {type: boolean, default: false, description: "Report what they would do, storing nothing."}
    expectedVersion: {$ref: ../../shared/expected-version.yaml}
    requestId: {$ref: ../../shared/request-id.yaml}
output:
  type: object
  additionalProperties: false
  required: [events, version, previousVersion, dryRun, warnings]
  properties:
    events: {type: array, items: {$ref: ../../shared/event.yaml}}
    omittedEvents: {type: integer, description: Events left out to keep the result short. get_universe_history has them.}
    version: {type: integer, description: The universe's version now. A dry run leaves it.}
    previousVersion: {type: integer}
    dryRun: {type: boolean}
    warnings: {type: array, items: {type: string}}
examples:
  - description: Try giving the Moon to Mars.
    input:
      universeId: sol
      dryRun: true
      commands:
        - {type: attachStar, childId: moon, parentId: mars}
        - {type: updateStar, id: moon, payload: {orbitalDistance: 2.2}}
