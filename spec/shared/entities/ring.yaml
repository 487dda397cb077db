$ref: ring-patch.yaml
x-blanks: drop
description: Drawn only on a planet.
required: [innerRadiusMultiplier, outerRadiusMultiplier, thickness, opacity, albedo, color, density]
