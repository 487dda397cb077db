type: object
x-near-miss: keep
description: The fields to change.
properties:
  id: {$ref: entity-id.yaml}
  name: {type: string}
  systemId: {type: string, description: A label; usually the root body's id.}
  centralStarId: {type: string, description: The body at its centre.}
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
  seed: {$ref: seed.yaml}
  style: {$ref: disk-style.yaml}
  bandStrength: {type: number}
  bandFrequency: {type: number, description: 2 to 12.}
  gapSharpness: {type: number}
  innerGlowStrength: {type: number}
  noiseScale: {type: number, description: 0.5 to 3.}
  noiseStrength: {type: number}
  spiralStrength: {type: number}
  spiralArmCount: {type: number, description: 1 to 4.}
  edgeSoftness: {type: number}
  temperatureGradient: {type: number, description: 0.5 to 3.}
