type: object
description: A universe's state. What is left out is empty.
x-near-miss: refuse
x-blanks: drop
properties:
  stars:
    type: object
    description: Every body of any kind, by id.
    additionalProperties: {$ref: entities/body.yaml}
  rootIds:
    type: array
    description: The bodies without a parent, in order. A rogue planet may be left out.
    items: {type: string}
  groups:
    type: object
    description: Groups of systems, by id.
    additionalProperties: {$ref: entities/group.yaml}
  rootGroupIds:
    type: array
    description: The groups without a parent, in order.
    items: {type: string}
  belts:
    type: object
    description: Belts in the older form, by id.
    additionalProperties: {$ref: entities/belt.yaml}
  smallBodyFields:
    type: object
    description: Asteroid and Kuiper belts, by id.
    additionalProperties: {$ref: entities/field.yaml}
  protoplanetaryDisks:
    type: object
    description: Disks of gas and dust, by id.
    additionalProperties: {$ref: entities/disk.yaml}
  nebulae:
    type: object
    description: Nebulae, by id.
    additionalProperties: {$ref: entities/nebula.yaml}
  time: {type: number, description: Simulated seconds.}
