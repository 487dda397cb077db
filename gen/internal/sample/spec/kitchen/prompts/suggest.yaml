name: suggest
description: Asks for a dish.
arguments:
  type: object
  required: [mood]
  properties: {mood: {type: string}, count: {type: integer, default: 2}}
template: Suggest {{count}} dishes for {{mood}}.
