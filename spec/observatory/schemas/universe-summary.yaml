type: object
description: A universe, without its state.
required: [id, name, version, bodies, createdAt, updatedAt]
properties:
  id: {type: string, description: The universeId of other calls.}
  name: {type: string}
  version: {type: integer, description: "0 when created, and one more with each change."}
  bodies: {type: integer}
  createdAt: {type: string, description: "UTC, in RFC 3339 form."}
  updatedAt: {type: string}
  deletedAt: {type: string, description: Present once it is deleted.}
  deletedBy: {type: string, description: "Who deleted it, where callers sign in."}
