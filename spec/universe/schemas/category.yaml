type: object
description: A family of commands.
additionalProperties: false
required: [name, commands]
properties:
  name: {type: string}
  commands: {type: array, items: {$ref: command-listing.yaml}}
