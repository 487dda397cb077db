type: object
description: Adds a group of systems and groups. Members that are in another group move to this one.
x-attributes: {category: group-crud}
additionalProperties: false
required: [type, id, payload]
properties:
  type: {type: string, const: addGroup}
  id: {$ref: ../entities/entity-id.yaml}
  payload: {$ref: ../entities/new-group.yaml}
examples:
  - type: addGroup
    id: local-bubble
    payload: {name: Local Bubble, parentGroupId: null, children: [], position: {x: 200, "y": 0, z: 0}}
