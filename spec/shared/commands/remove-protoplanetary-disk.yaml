type: object
description: Removes one disk.
x-attributes: {category: protoplanetary-disks}
additionalProperties: false
required: [type, id]
properties:
  type: {type: string, const: removeProtoplanetaryDisk}
  id: {type: string}
examples:
  - type: removeProtoplanetaryDisk
    id: sun-disk
