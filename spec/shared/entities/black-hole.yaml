type: object
x-near-miss: keep
x-blanks: drop
description: A black hole's look. Spin, strengths, brightnesses, opacity and clumpiness run from 0 to 1.
required: [hasAccretionDisk, hasRelativisticJet, hasPhotonRing, spin, shadowRadius, accretionInnerRadius,
  accretionOuterRadius, diskThickness, diskBrightness, diskOpacity, diskTemperature, diskClumpiness, jetLength,
  jetOpeningAngle, jetBrightness, dopplerBeamingStrength, lensingStrength, rotationSpeedMultiplier, seed]
properties:
  hasAccretionDisk: {type: boolean}
  hasRelativisticJet: {type: boolean}
  hasPhotonRing: {type: boolean}
  spin: {type: number}
  shadowRadius: {type: number}
  accretionInnerRadius: {type: number}
  accretionOuterRadius: {type: number}
  diskThickness: {type: number}
  diskBrightness: {type: number}
  diskOpacity: {type: number}
  diskTemperature: {type: number, description: Kelvin.}
  diskClumpiness: {type: number}
  jetLength: {type: number}
  jetOpeningAngle: {type: number, description: Degrees.}
  jetBrightness: {type: number}
  dopplerBeamingStrength: {type: number}
  lensingStrength: {type: number}
  rotationSpeedMultiplier: {type: number}
  seed: {$ref: seed.yaml}
  diskTurbulenceScale: {type: number}
  diskStreakiness: {type: number}
  diskInnerColor: {type: string}
  diskOuterColor: {type: string}
  jetBaseColor: {type: string}
  jetTipColor: {type: string}
  jetGradientPower: {type: number}
  photonRingMultiImageCount: {type: number}
  photonRingWidth: {type: number}
  diskTilt: {type: number, description: Radians.}
  diskTiltAxisAngle: {type: number, description: Radians.}
