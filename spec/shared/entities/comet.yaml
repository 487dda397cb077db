type: object
x-near-miss: keep
x-blanks: drop
description: A comet's tail.
required: [isPeriodic, perihelionDistance, aphelionDistance, hasTail, tailLengthBase, tailWidthBase, tailColor,
  tailOpacityBase, activityFalloffDistance]
properties:
  isPeriodic: {type: boolean}
  perihelionDistance: {type: number}
  aphelionDistance: {type: number}
  hasTail: {type: boolean}
  tailLengthBase: {type: number}
  tailWidthBase: {type: number}
  tailColor: {type: string}
  tailOpacityBase: {type: number, description: 0 to 1.}
  activityFalloffDistance: {type: number}
  lastPerihelionTime: {type: number}
  seed: {$ref: seed.yaml}
