$ref: ring-patch.yaml
description: Drawn only on a planet.
required: [innerRadiusMultiplier, outerRadiusMultiplier, thickness, opacity, albedo, color, density]
