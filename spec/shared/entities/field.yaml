$ref: field-patch.yaml
x-blanks: drop
description: An asteroid or Kuiper belt, drawn as particles.
required: [id, systemId, hostStarId, beltType, regionLabel, innerRadius, outerRadius, thickness, particleCount,
  baseColor, highlightColor, opacity, brightness, clumpiness, rotationSpeedMultiplier, isIcy, seed, style]
