name: query_universe
title: Query a universe
description: >-
  Finds entities of one kind in a universe, a page at a time: bodies (stars, planets, moons and the rest), groups,
  fields (asteroid and Kuiper belts), disks, nebulae or old-style belts. Every filter given must match. Returns a few
  fields of each unless you choose others, and with a time, where each is then. Also counts the entities of each kind.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    kind: {$ref: ../schemas/entity-kind.yaml, default: body, description: What to find; body by default.}
    ids: {type: array, items: {type: string}, maxItems: 1000, description: Only these ids.}
    type:
      type: string
      description: >-
        A body's bodyType (star, planet, moon, asteroid, comet, lagrangePoint, blackHole), a field's or belt's beltType
        (main, kuiper), or a disk's style.
    parentId:
      type: string
      description: Only what this body holds directly (satellites, fields, disks, belts), or this group's own groups.
    systemId: {type: string, description: "Only this body and its descendants, or the fields, disks and belts on them."}
    groupId: {type: string, description: "Only what lies in this group, at any depth, or the nebulae associated with it."}
    roots: {type: boolean, default: false, description: Only bodies or groups without a parent.}
    name: {type: string, description: "Text that the name contains, in any case."}
    fields:
      type: array
      items: {type: string}
      maxItems: 100
      description: >-
        The fields to return beside id, such as ["name", "mass", "ring"]; ["*"] for all that are stored. Two are
        computed: worldPosition and childCount.
    time:
      type: number
      description: Adds each entity's worldPosition at this simulated time. Without it, worldPosition is for the universe's own time.
    limit: {type: integer, minimum: 1, maximum: 1000, default: 50, description: "The most to return: 50 by default, up to 1000."}
    offset: {type: integer, minimum: 0, default: 0, description: The nextOffset of the page before.}
output:
  type: object
  additionalProperties: false
  required: [version, time, counts, total, items, warnings]
  properties:
    version: {type: integer}
    time: {type: number, description: The time that positions are for.}
    counts: {type: object, additionalProperties: {type: integer}, description: "Entities in the whole universe, by kind."}
    total: {type: integer, description: "How many match, on all pages."}
    items: {type: array, items: {type: object, x-go-type: json.RawMessage}}
    nextOffset: {type: integer, description: Present while there are more.}
    warnings: {type: array, items: {type: string}}
examples:
  - description: Jupiter's moons.
    input: {universeId: sol, parentId: jupiter}
  - description: Where the planets are after a minute.
    input: {universeId: sol, type: planet, fields: [name], time: 60}
  - description: The belts in full, ready for setSmallBodyFields.
    input: {universeId: sol, kind: field, fields: ["*"]}
