type: object
description: >-
  Changes fields of a body. A nested object is replaced whole, and null deletes nothing. For its ring use updateRing or
  removeRing; for its parent, attachStar or detachStar.
x-attributes: {category: star-crud}
additionalProperties: false
required: [type, id, payload]
properties:
  type: {type: string, const: updateStar}
  id: {type: string}
  payload: {$ref: ../entities/body-patch.yaml}
examples:
  - type: updateStar
    id: mars
    payload: {color: "#E27B58", orbitalSpeed: 12}
