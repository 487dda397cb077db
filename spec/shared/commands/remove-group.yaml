type: object
description: Removes only the group. Its groups move up a level, and its systems become ungrouped.
x-attributes: {category: group-crud}
additionalProperties: false
required: [type, id]
properties:
  type: {type: string, const: removeGroup}
  id: {type: string}
examples:
  - type: removeGroup
    id: local-bubble
