$ref: disk-patch.yaml
x-blanks: drop
description: A protoplanetary disk of gas and dust.
required: [id, systemId, centralStarId, innerRadius, outerRadius, thickness, particleCount, baseColor,
  highlightColor, opacity, brightness, clumpiness, rotationSpeedMultiplier, seed, style]
