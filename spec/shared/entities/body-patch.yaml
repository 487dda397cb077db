type: object
x-near-miss: keep
description: The fields to change.
properties:
  id: {$ref: entity-id.yaml}
  name: {type: string}
  bodyType: {$ref: body-type.yaml}
  parentId: {anyOf: [{type: string}, {type: "null"}], description: "The body that it orbits, or null for the centre of a system."}
  children: {type: array, items: {type: string}, description: Ids of its satellites. Kept by the server.}
  mass: {type: number, description: "No effect on motion. Star 1000, Earth 10."}
  radius: {type: number, description: "Scene units. Star 3, Earth 1.2, Moon 0.4."}
  color: {type: string, description: "#RRGGBB."}
  orbitalDistance: {type: number, description: "Scene units; Earth about 20. 0 pins it to its parent's centre."}
  orbitalSpeed: {type: number, description: Degrees a second; negative is retrograde.}
  orbitalPhase: {type: number, description: Degrees at time 0.}
  semiMajorAxis: {type: number, description: Overrides a non-zero orbitalDistance.}
  eccentricity: {$ref: eccentricity.yaml}
  orbitOffsetX: {type: number}
  orbitOffsetY: {type: number}
  orbitOffsetZ: {type: number}
  orbitRotX: {type: number, description: Degrees. X and Z incline the orbit; Y turns it in its plane.}
  orbitRotY: {type: number}
  orbitRotZ: {type: number}
  ring: {$ref: ring.yaml}
  comet: {$ref: comet.yaml}
  lagrangePoint: {$ref: lagrange-point.yaml}
  blackHole: {$ref: black-hole.yaml}
  isRoguePlanet: {type: boolean}
  roguePlanet: {$ref: rogue-planet.yaml}
  asteroidSubType: {$ref: asteroid-sub-type.yaml}
  parentBeltId: {type: string}
  lagrangeHostId: {type: string, description: A Trojan's marker.}
