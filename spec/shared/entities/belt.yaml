type: object
x-near-miss: keep
x-blanks: drop
description: A belt in the editor's older form. New belts are small-body fields.
required: [id, name, parentId, innerRadius, outerRadius, thickness, eccentricity, inclination, asteroidCount,
  asteroidIds]
properties:
  id: {$ref: entity-id.yaml}
  name: {type: string}
  parentId: {type: string, description: The body at its centre.}
  innerRadius: {type: number}
  outerRadius: {type: number}
  thickness: {type: number}
  eccentricity: {$ref: eccentricity.yaml}
  inclination: {type: number, description: Degrees.}
  asteroidCount: {type: number}
  asteroidIds: {type: array, items: {type: string}}
  color: {type: string}
  beltType: {$ref: belt-type.yaml}
  regionLabel: {type: string}
  isIcy: {type: boolean}
  visible: {type: boolean}
  inclinationSigma: {type: number}
  radialRangeHint: {type: array, items: {type: number}, minItems: 2, maxItems: 2}
  lodLevel: {type: number}
  seed: {$ref: seed.yaml}
