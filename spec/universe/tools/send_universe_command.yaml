name: send_universe_command
title: Send a universe command
description: >-
  Applies one command to a universe; a refused one changes nothing. A command is a flat object, "type" plus:
  tick(dt); addStar, updateStar(id, payload); removeStar(id); attachStar(childId, parentId); detachStar(childId);
  addGroup, updateGroup(id, payload); removeGroup(id); addToGroup(groupId, child); removeFromGroup(groupId, childId);
  moveToGroup(childId, childType, targetGroupId); setSmallBodyFields(fields); setProtoplanetaryDisks(disks);
  setNebulae(nebulae); addProtoplanetaryDisk(disk); updateSmallBodyField, updateProtoplanetaryDisk, updateNebula(id,
  patch); removeSmallBodyField, removeProtoplanetaryDisk, removeNebula(id); updateRing(planetId, patch);
  removeRing(planetId); replaceSnapshot(snapshot). "Star" means any body: planets and moons too. A set... command
  replaces all of its kind. list_universe_commands has examples and every field. Read the warnings: they tell of
  edits that will not show.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
overflow: The command was applied; do not send it again. Read the state a page at a time with query_universe.
lint:
  ignore:
    schema-size: The 25 commands are fully typed on purpose. Where a client cuts them out, the description and list_universe_commands teach them.
input:
  type: object
  additionalProperties: false
  required: [universeId, command]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    command: {$ref: ../../shared/command.yaml}
    includeState: {type: boolean, default: false, description: Also return the whole state as nextState.}
    expectedVersion: {$ref: ../../shared/expected-version.yaml}
    requestId: {$ref: ../../shared/request-id.yaml}
output:
  type: object
  additionalProperties: false
  required: [events, version, warnings]
  properties:
    events: {type: array, items: {$ref: ../../shared/event.yaml}}
    version: {type: integer, description: The universe's version now. A command that changes nothing leaves it.}
    warnings: {type: array, items: {type: string}}
    nextState:
      $ref: ../../shared/state.yaml
      x-advertise: {type: object, description: The state as get_universe_state returns it.}
examples:
  - description: Give Mars a third moon.
    input:
      universeId: sol
      command:
        type: addStar
        id: nike
        payload: {name: Nike, bodyType: moon, parentId: mars, mass: 0.01, radius: 0.12, color: "#B8B0A8",
          orbitalDistance: 1.9, orbitalSpeed: 45}
    output: {events: [{type: starAdded, id: nike}], version: 1, warnings: []}
  - description: Advance the clock.
    input: {universeId: sol, command: {type: tick, dt: 10}}
