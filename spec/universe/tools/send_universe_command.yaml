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
  replaces all of its kind. list_universe_commands has examples and every field. Warnings tell of edits that will
  not show.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
overflow: The command was applied; do not send it again. Read the state a page at a time with query_universe.
input:
  type: object
  additionalProperties: false
  required: [universeId, command]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    command:
      $ref: ../../shared/command.yaml
      # Each command's parameters, without the fields of its payload. A test holds this to the commands themselves.
      x-advertise:
        type: object
        oneOf:
          - type: object
            required: [type, dt]
            properties: {type: {type: string, const: tick}, dt: {type: number}}
          - type: object
            required: [type, id, payload]
            properties: {type: {type: string, const: addStar}, id: {type: string}, payload: {type: object,
              description: "Needs name, parentId (null for a new system), mass, radius (star 3, Earth 1.2), color (#RRGGBB), orbitalDistance (Earth 20) and orbitalSpeed (degrees a second). Give bodyType too. An eccentricity leaves the parent at the centre; set_orbit puts it at the focus."}}
          - type: object
            required: [type, id, payload]
            properties: {type: {type: string, const: updateStar}, id: {type: string}, payload: {type: object}}
          - type: object
            required: [type, id]
            properties: {type: {type: string, const: removeStar}, id: {type: string}}
          - type: object
            required: [type, childId, parentId]
            properties: {type: {type: string, const: attachStar}, childId: {type: string}, parentId: {type: string}}
          - type: object
            required: [type, childId]
            properties: {type: {type: string, const: detachStar}, childId: {type: string}}
          - type: object
            required: [type, id, payload]
            properties: {type: {type: string, const: addGroup}, id: {type: string}, payload: {type: object,
              description: "Needs name, parentGroupId (or null) and children, each {id, type}. A top-level group's position {x, y, z} sets its system apart."}}
          - type: object
            required: [type, id, payload]
            properties: {type: {type: string, const: updateGroup}, id: {type: string}, payload: {type: object}}
          - type: object
            required: [type, id]
            properties: {type: {type: string, const: removeGroup}, id: {type: string}}
          - type: object
            required: [type, groupId, child]
            properties: {type: {type: string, const: addToGroup}, groupId: {type: string}, child: {type: object, description: "{id, type: system or group}"}}
          - type: object
            required: [type, groupId, childId]
            properties: {type: {type: string, const: removeFromGroup}, groupId: {type: string}, childId: {type: string}}
          - type: object
            required: [type, childId, childType, targetGroupId]
            properties: {type: {type: string, const: moveToGroup}, childId: {type: string}, childType: {$ref: ../../shared/entities/member-type.yaml}, targetGroupId: {anyOf: [{type: string}, {type: "null"}]}}
          - type: object
            required: [type, fields]
            properties: {type: {type: string, const: setSmallBodyFields}, fields: {type: object}}
          - type: object
            required: [type, id, patch]
            properties: {type: {type: string, const: updateSmallBodyField}, id: {type: string}, patch: {type: object}}
          - type: object
            required: [type, id]
            properties: {type: {type: string, const: removeSmallBodyField}, id: {type: string}}
          - type: object
            required: [type, disks]
            properties: {type: {type: string, const: setProtoplanetaryDisks}, disks: {type: object}}
          - type: object
            required: [type, disk]
            properties: {type: {type: string, const: addProtoplanetaryDisk}, disk: {type: object}}
          - type: object
            required: [type, id, patch]
            properties: {type: {type: string, const: updateProtoplanetaryDisk}, id: {type: string}, patch: {type: object}}
          - type: object
            required: [type, id]
            properties: {type: {type: string, const: removeProtoplanetaryDisk}, id: {type: string}}
          - type: object
            required: [type, nebulae]
            properties: {type: {type: string, const: setNebulae}, nebulae: {type: object}}
          - type: object
            required: [type, id, patch]
            properties: {type: {type: string, const: updateNebula}, id: {type: string}, patch: {type: object}}
          - type: object
            required: [type, id]
            properties: {type: {type: string, const: removeNebula}, id: {type: string}}
          - type: object
            required: [type, planetId, patch]
            properties: {type: {type: string, const: updateRing}, planetId: {type: string}, patch: {type: object}}
          - type: object
            required: [type, planetId]
            properties: {type: {type: string, const: removeRing}, planetId: {type: string}}
          - type: object
            required: [type, snapshot]
            properties: {type: {type: string, const: replaceSnapshot}, snapshot: {type: object}}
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
