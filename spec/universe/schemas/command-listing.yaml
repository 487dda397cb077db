type: object
description: How to send one type of command.
additionalProperties: false
required: [type, description, required, example]
properties:
  type: {type: string}
  description: {type: string}
  required: {type: array, items: {type: string}, description: Its parameters beside type.}
  example: {type: object, x-go-type: json.RawMessage}
  schema: {type: object, x-go-type: json.RawMessage, description: Its JSON Schema. Given when a category is asked for.}
