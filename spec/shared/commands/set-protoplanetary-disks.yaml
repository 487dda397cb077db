type: object
description: Replaces ALL disks. To add one, use addProtoplanetaryDisk.
x-attributes: {category: protoplanetary-disks}
additionalProperties: false
required: [type, disks]
properties:
  type: {type: string, const: setProtoplanetaryDisks}
  disks:
    type: object
    description: Every disk that the universe is to have, by id.
    additionalProperties: {$ref: ../entities/disk.yaml}
examples:
  - type: setProtoplanetaryDisks
    disks:
      sun-disk: {id: sun-disk, systemId: sun, centralStarId: sun, innerRadius: 4, outerRadius: 16, thickness: 0.3,
        particleCount: 500, baseColor: "#D4A574", highlightColor: "#FFE4B5", opacity: 0.5, brightness: 0.8,
        clumpiness: 0.3, rotationSpeedMultiplier: 1, seed: 42, style: moderate}
