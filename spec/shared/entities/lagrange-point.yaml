type: object
x-near-miss: keep
x-blanks: drop
description: What a Lagrange marker stands for.
required: [primaryId, secondaryId, pointIndex, stable, pairType]
properties:
  primaryId: {type: string}
  secondaryId: {type: string}
  pointIndex: {type: integer, minimum: 1, maximum: 5}
  stable: {type: boolean, description: True for points 4 and 5.}
  pairType: {type: string, enum: [starPlanet, planetMoon]}
  label: {type: string}
