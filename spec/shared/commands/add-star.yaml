type: object
description: >-
  Adds a body of any kind (star, planet, moon, comet and so on) in orbit round parentId, or as a new system if that is
  null.
x-attributes: {category: star-crud}
additionalProperties: false
required: [type, id, payload]
properties:
  type: {type: string, const: addStar}
  id: {$ref: ../entities/entity-id.yaml}
  payload: {$ref: ../entities/new-body.yaml}
examples:
  - type: addStar
    id: vulcan
    payload: {name: Vulcan, bodyType: planet, parentId: sun, mass: 2, radius: 0.4, color: "#C1440E",
      orbitalDistance: 5.5, orbitalSpeed: 55, orbitalPhase: 90}
