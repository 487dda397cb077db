$ref: nebula-patch.yaml
x-blanks: drop
description: A cloud of gas, placed in world space.
required: [id, name, position, radius, density, brightness, baseColor, accentColor, noiseScale, noiseDetail, seed]
