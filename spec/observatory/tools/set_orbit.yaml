name: set_orbit
title: Set an orbit
description: >-
  Puts a body on the orbit that Keplerian elements describe, with its parent at the focus. query_universe gives them back
  as the field elements.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId, id, elements]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    id: {type: string, description: The body.}
    elements: {$ref: ../schemas/elements.yaml}
    expectedVersion: {$ref: ../../shared/expected-version.yaml}
output:
  type: object
  additionalProperties: false
  required: [version, periapsis, apoapsis, events, warnings]
  properties:
    version: {type: integer, description: "The universe's version now, which holds an updateStar."}
    periapsis: {type: number, description: The least distance from the parent.}
    apoapsis: {type: number}
    events: {type: array, items: {$ref: ../../shared/event.yaml}}
    warnings: {type: array, items: {type: string}}
examples:
  - description: Mercury's real orbit, at 20 units to the AU.
    input:
      universeId: sol
      id: mercury
      elements: {a: 7.742, e: 0.2056, i: 7.006, node: 48.34, argPeriapsis: 29.12, meanAnomaly: 174.79, period: 8.8}
