type: object
description: Replaces ALL nebulae. To add one, send the existing ones with it.
x-attributes: {category: nebulae}
additionalProperties: false
required: [type, nebulae]
properties:
  type: {type: string, const: setNebulae}
  nebulae:
    type: object
    description: Every nebula that the universe is to have, by id.
    additionalProperties: {$ref: ../entities/nebula.yaml}
examples:
  - type: setNebulae
    nebulae:
      orion: {id: orion, name: Orion Nebula, position: {x: 300, "y": -40, z: -250}, radius: 90, density: 0.7,
        brightness: 0.9, baseColor: "#FF6B9D", accentColor: "#6BC5FF", noiseScale: 1.5, noiseDetail: 4, seed: 42}
