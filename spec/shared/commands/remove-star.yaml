type: object
description: Removes a body with all its satellites, and their fields, disks and belts.
x-attributes: {category: star-crud}
additionalProperties: false
required: [type, id]
properties:
  type: {type: string, const: removeStar}
  id: {type: string}
examples:
  - type: removeStar
    id: deimos
