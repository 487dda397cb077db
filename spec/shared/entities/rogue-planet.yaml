type: object
x-near-miss: keep
x-blanks: drop
description: The path of a body with isRoguePlanet, which replaces its orbit.
required: [seed, initialPosition, velocity]
properties:
  seed: {$ref: seed.yaml}
  initialPosition: {$ref: vector.yaml}
  velocity: {$ref: vector.yaml}
  colorOverride: {type: string}
  pathCurvature: {type: number, description: "0 is a straight line; above 0, an ellipse."}
  semiMajorAxis: {type: number}
  eccentricity: {$ref: eccentricity.yaml}
  pathOffsetX: {type: number}
  pathOffsetY: {type: number}
  pathOffsetZ: {type: number}
  orbitRotX: {type: number}
  orbitRotY: {type: number}
  orbitRotZ: {type: number}
  pathPeriod: {type: number, description: Seconds.}
  showTrajectory: {type: boolean}
  trajectoryPastWindow: {type: number}
  trajectoryFutureWindow: {type: number}
