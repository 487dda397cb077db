type: object
description: Changes fields of one disk.
x-attributes: {category: protoplanetary-disks}
additionalProperties: false
required: [type, id, patch]
properties:
  type: {type: string, const: updateProtoplanetaryDisk}
  id: {type: string}
  patch: {$ref: ../entities/disk-patch.yaml}
examples:
  - type: updateProtoplanetaryDisk
    id: sun-disk
    patch: {spiralStrength: 0.5, spiralArmCount: 2}
