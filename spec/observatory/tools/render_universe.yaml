name: render_universe
title: Draw a universe
description: >-
  Draws a labelled PNG from above, with a caption: one system, or a map of several with a panel for each of the largest.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
heavy: true
view: ui://tenon/universe
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    systemId: {type: string, description: Draw only this body and its descendants.}
    time: {type: number, description: Simulated seconds; the universe's own time by default.}
    size: {type: integer, minimum: 400, maximum: 2000, default: 1200, description: Width in pixels.}
    scale:
      type: string
      enum: [auto, linear, compressed]
      default: auto
      description: Compressed pulls far orbits in, to keep near ones readable.
examples:
  - input: {universeId: sol}
  - description: Saturn and its moons, half a minute in.
    input: {universeId: sol, systemId: saturn, time: 30}
