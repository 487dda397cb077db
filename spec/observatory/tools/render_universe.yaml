name: render_universe
title: Draw a universe
description: >-
  Draws a labelled top-down PNG of a universe, or of one system or planet with its satellites, at a simulated time.
  Several systems are drawn as a map of where they lie, with a panel for each of the largest. A caption says what is
  shown and what was left out.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
heavy: true
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    systemId: {type: string, description: Draw only this body and its descendants. Any body will do.}
    time: {type: number, description: Simulated seconds; the universe's own time by default.}
    size: {type: integer, minimum: 400, maximum: 2000, default: 1200, description: "The width in pixels, 400 to 2000; 1200 by default."}
    scale:
      type: string
      enum: [auto, linear, compressed]
      default: auto
      description: Compressed pulls far orbits in so that near ones stay readable. By default it is used only where needed.
examples:
  - input: {universeId: sol}
  - description: Saturn and its moons, half a minute in.
    input: {universeId: sol, systemId: saturn, time: 30}
