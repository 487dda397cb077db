type: object
x-near-miss: keep
description: The fields to change.
properties:
  id: {$ref: entity-id.yaml}
  name: {type: string}
  position: {$ref: vector.yaml}
  radius: {type: number}
  density: {type: number, description: 0 to 1.}
  brightness: {type: number, description: 0 to 1.}
  baseColor: {type: string}
  accentColor: {type: string}
  noiseScale: {type: number}
  noiseDetail: {type: number, description: Octaves.}
  seed: {$ref: seed.yaml}
  dimensions: {$ref: vector.yaml}
  associatedGroupIds: {type: array, items: {type: string}}
  visible: {type: boolean}
