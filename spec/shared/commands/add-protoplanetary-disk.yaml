type: object
description: Adds a disk round a body. The editor draws only a body's first disk.
x-attributes: {category: protoplanetary-disks}
additionalProperties: false
required: [type, disk]
properties:
  type: {type: string, const: addProtoplanetaryDisk}
  disk: {$ref: ../entities/disk.yaml}
examples:
  - type: addProtoplanetaryDisk
    disk: {id: sun-disk, systemId: sun, centralStarId: sun, innerRadius: 4, outerRadius: 16, thickness: 0.3,
      particleCount: 500, baseColor: "#D4A574", highlightColor: "#FFE4B5", opacity: 0.5, brightness: 0.8,
      clumpiness: 0.3, rotationSpeedMultiplier: 1, seed: 42, style: moderate}
