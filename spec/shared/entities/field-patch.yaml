type: object
x-near-miss: keep
description: The fields to change.
properties:
  id: {$ref: entity-id.yaml}
  name: {type: string}
  systemId: {type: string, description: A label; usually the root body's id.}
  hostStarId: {type: string, description: The body at its centre.}
  beltType: {$ref: belt-type.yaml}
  regionLabel: {type: string}
  innerRadius: {type: number}
  outerRadius: {type: number}
  thickness: {type: number}
  particleCount: {type: number}
  baseColor: {type: string}
  highlightColor: {type: string}
  opacity: {type: number, description: 0 to 1.}
  brightness: {type: number}
  clumpiness: {type: number, description: 0 to 1.}
  rotationSpeedMultiplier: {type: number}
  isIcy: {type: boolean}
  seed: {$ref: seed.yaml}
  style: {$ref: field-style.yaml}
  inclinationSigma: {type: number}
  visible: {type: boolean}
