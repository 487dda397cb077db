type: object
description: Commands that build something when sent in order.
additionalProperties: false
required: [name, description, commands]
properties:
  name: {type: string}
  description: {type: string}
  commands: {type: array, items: {$ref: ../../shared/command.yaml}}
examples:
  - name: A binary star
    description: >-
      Two parentless stars on one circle, at the same speed and half a turn apart, go round their common centre.
      A planet of one star has that star as its parentId. For planets or a belt round both, first add a parentless
      body with radius 0 and orbitalDistance 0, and make it the parent of the two stars and of those planets.
    commands:
      - type: addStar
        id: castor
        payload: {name: Castor, bodyType: star, parentId: null, mass: 1000, radius: 3, color: "#FFE9B0",
          orbitalDistance: 6, orbitalSpeed: 15, orbitalPhase: 0}
      - type: addStar
        id: pollux
        payload: {name: Pollux, bodyType: star, parentId: null, mass: 800, radius: 2.4, color: "#FF9A5C",
          orbitalDistance: 6, orbitalSpeed: 15, orbitalPhase: 180}
  - name: A moon
    description: >-
      A moon is a body whose parent is a planet, further out than their two radii together. For a planet that exists,
      send only the last command, with its id as parentId.
    commands:
      - type: addStar
        id: helios
        payload: {name: Helios, bodyType: star, parentId: null, mass: 1000, radius: 3, color: "#FDB813",
          orbitalDistance: 0, orbitalSpeed: 0}
      - type: addStar
        id: gaia
        payload: {name: Gaia, bodyType: planet, parentId: helios, mass: 10, radius: 1.2, color: "#4A90E2",
          orbitalDistance: 20, orbitalSpeed: 12}
      - type: addStar
        id: selene
        payload: {name: Selene, bodyType: moon, parentId: gaia, mass: 0.12, radius: 0.4, color: "#C8C8C8",
          orbitalDistance: 3, orbitalSpeed: 60}
  - name: A ring
    description: >-
      A ring shows only on a body whose bodyType is planet. For a planet that exists, send only the last command.
    commands:
      - type: addStar
        id: theia
        payload: {name: Theia, bodyType: star, parentId: null, mass: 1100, radius: 3.2, color: "#FFF4E8",
          orbitalDistance: 0, orbitalSpeed: 0}
      - type: addStar
        id: kronos
        payload: {name: Kronos, bodyType: planet, parentId: theia, mass: 95, radius: 2, color: "#E3C88F",
          orbitalDistance: 26, orbitalSpeed: 6}
      - type: updateRing
        planetId: kronos
        patch: {innerRadiusMultiplier: 1.3, outerRadiusMultiplier: 2.3, color: "#D8C9A3"}
  - name: A belt
    description: >-
      A belt is a small-body field round a host. setSmallBodyFields replaces every field in the universe, so first
      read those that exist and send them along with the new one.
    commands:
      - type: addStar
        id: astraea
        payload: {name: Astraea, bodyType: star, parentId: null, mass: 900, radius: 2.8, color: "#FFD2A1",
          orbitalDistance: 0, orbitalSpeed: 0}
      - type: setSmallBodyFields
        fields:
          astraea-belt: {id: astraea-belt, systemId: astraea, hostStarId: astraea, beltType: main,
            regionLabel: Main Belt, innerRadius: 30, outerRadius: 38, thickness: 0.8, particleCount: 2000,
            baseColor: "#8B7355", highlightColor: "#C4A882", opacity: 0.8, brightness: 1, clumpiness: 0.3,
            rotationSpeedMultiplier: 1, isIcy: false, seed: 7, style: moderate}
  - name: A comet
    description: >-
      An eccentricity alone leaves the parent at the centre of the ellipse. An offset of eccentricity times distance,
      against the long axis, puts it at the focus, so that this comet comes in to 6 and goes out to 114. set_orbit works
      out the offsets and rotations from orbital elements.
    commands:
      - type: addStar
        id: phoebus
        payload: {name: Phoebus, bodyType: star, parentId: null, mass: 1000, radius: 3, color: "#FDB813",
          orbitalDistance: 0, orbitalSpeed: 0}
      - type: addStar
        id: encke
        payload: {name: Encke, bodyType: comet, parentId: phoebus, mass: 0.001, radius: 0.2, color: "#CFE8FF",
          orbitalDistance: 60, orbitalSpeed: -4, eccentricity: 0.9, orbitOffsetX: -54,
          comet: {isPeriodic: true, perihelionDistance: 6, aphelionDistance: 114, hasTail: true, tailLengthBase: 6,
            tailWidthBase: 0.4, tailColor: "#BFE3FF", tailOpacityBase: 0.7, activityFalloffDistance: 40}}
