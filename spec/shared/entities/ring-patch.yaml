type: object
x-near-miss: keep
description: The fields to change.
properties:
  innerRadiusMultiplier: {type: number, description: Times the body's radius.}
  outerRadiusMultiplier: {type: number}
  thickness: {type: number, description: Half the height.}
  opacity: {type: number, description: 0 to 1.}
  albedo: {type: number}
  color: {type: string}
  density: {type: number, description: 0 to 1.}
  warpFactor: {type: number}
  seed: {$ref: seed.yaml}
