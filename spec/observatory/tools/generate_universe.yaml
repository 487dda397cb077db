name: generate_universe
title: Generate a universe
description: >-
  Makes whole systems, with distinct names and nothing overlapping, in a new universe or beside those of universeId.
  The same arguments and seed give the same state. What is left out comes from the preset.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
heavy: true
view: ui://tenon/universe
input:
  type: object
  additionalProperties: false
  properties:
    name: {type: string, minLength: 1, maxLength: 200, description: Needed for a new universe.}
    universeId: {$ref: ../../shared/universe-id.yaml, description: "Add to this one, as one version."}
    seed: {$ref: ../../shared/entities/seed.yaml, description: Random by default.}
    systems: {type: integer, minimum: 1, maximum: 10000, description: "The presets have 3, 5, 15 and 50."}
    preset: {type: string, x-go-name: Preset, enum: [sparse, solarLike, crowded, superDenseExperimental], default: solarLike, description: The style.}
    topology:
      type: string
      x-go-name: Topology
      enum: [classic, compact, multiStarHeavy, moonRich, sparseOutpost, deepHierarchy]
      default: classic
      description: Sets the numbers of stars, planets and moons.
    maxStarsPerSystem: {type: integer, minimum: 1, maximum: 3, description: 1 to 3.}
    planetDensity: {$ref: ../schemas/share.yaml, description: 0 to 1.}
    moonDensity: {$ref: ../schemas/share.yaml, description: 0 to 1.}
    scaleMode: {type: string, x-go-name: ScaleMode, enum: [toy, compressed, realistic], description: Spacing of orbits.}
    orbitEccentricityStyle: {type: string, x-go-name: EccentricityStyle, enum: [circular, mixed, eccentric], description: Shape of orbits.}
    orbitInclinationMax: {type: number, minimum: 0, maximum: 90, description: Degrees.}
    clusters: {type: integer, minimum: 1, maximum: 100, description: How many clumps the systems form.}
    smallBodyDetail: {type: string, x-go-name: Detail, enum: [low, medium, high, ultra], default: medium, description: Particles in belts.}
    extras:
      type: object
      x-go-name: Extras
      additionalProperties: false
      properties:
        asteroidBelts: {$ref: ../schemas/share.yaml}
        kuiperBelts: {$ref: ../schemas/share.yaml}
        rings: {$ref: ../schemas/share.yaml}
        comets: {$ref: ../schemas/share.yaml}
        lagrangePoints: {$ref: ../schemas/share.yaml}
        disks: {$ref: ../schemas/share.yaml}
        nebulae: {$ref: ../schemas/share.yaml}
        rogues: {$ref: ../schemas/share.yaml}
        blackHoles: {$ref: ../schemas/share.yaml}
      x-advertise:
        type: object
        additionalProperties: {type: number}
        description: "How common each is, 0 (none) to 1: asteroidBelts, kuiperBelts, rings, comets, lagrangePoints, disks, nebulae, rogues, blackHoles."
    expectedVersion: {$ref: ../../shared/expected-version.yaml}
    requestId: {$ref: ../../shared/request-id.yaml}
output:
  $ref: ../schemas/universe-summary.yaml
  required: [seed, added, systemIds, warnings]
  properties:
    seed: {$ref: ../../shared/entities/seed.yaml}
    added: {type: object, additionalProperties: {type: integer}, description: "What was made: systems, and entities by kind."}
    systemIds: {type: array, items: {type: string}, description: The first 50 new systems. query_universe with roots gives all.}
    warnings: {type: array, items: {type: string}}
examples:
  - input: {name: The Reach, seed: tenon, systems: 12}
  - description: Two more systems beside the Sun's, rich in moons and without comets.
    input: {universeId: sol, seed: 7, systems: 2, topology: moonRich, extras: {comets: 0}}
