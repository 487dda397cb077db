name: query_universe
title: Query a universe
description: >-
  Finds a universe's entities of one kind, a page at a time, and counts all kinds. A field is an asteroid or Kuiper belt.
  Every filter given must match.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    kind: {$ref: ../schemas/entity-kind.yaml, default: body, description: What to find.}
    ids: {type: array, items: {type: string}, maxItems: 1000, description: Only these ids.}
    type:
      type: string
      description: >-
        A bodyType (star, planet, moon, asteroid, comet, lagrangePoint, blackHole), beltType (main, kuiper) or disk style.
    parentId:
      type: string
      description: Only what this body or group holds directly.
    systemId: {type: string, description: "Only this body and its descendants, or what they hold."}
    groupId: {type: string, description: "Only what lies in this group, at any depth."}
    roots: {type: boolean, default: false, description: Only bodies or groups without a parent.}
    name: {type: string, description: "Text that the name contains, in any case."}
    fields:
      type: array
      items: {type: string}
      maxItems: 100
      description: >-
        To return beside id; ["*"] is all that are stored. Computed: worldPosition, childCount, and an orbit's elements.
    time:
      type: number
      description: Adds each worldPosition at this simulated time.
    limit: {type: integer, minimum: 1, maximum: 1000, default: 50, description: Page size.}
    offset: {type: integer, minimum: 0, default: 0, description: The last nextOffset.}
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
