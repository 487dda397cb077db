type: object
description: One version of a universe, and what made it.
additionalProperties: false
required: [version, at, action, events, changeCount, changes]
properties:
  version: {type: integer}
  at: {type: string, description: "UTC, in RFC 3339 form."}
  action:
    type: string
    enum: [create, command, save, revert, generate]
    description: A save is a whole state from the web editor.
  by: {type: string, description: "Who made it, where callers sign in."}
  commandType: {type: string}
  command: {type: object, x-go-type: json.RawMessage, description: "The command, or the arguments of generate_universe with the seed that it used. Left out when it is long."}
  revertedTo: {type: integer}
  events: {type: array, items: {$ref: ../../shared/event.yaml}}
  changeCount: {type: integer, description: How many entities changed. Ask for this version to page through them all.}
  changes: {type: array, items: {$ref: entity-change.yaml}}
