name: scene
title: What the viewer shows
description: A universe's state and its latest edits, which the viewer reads through its client.
uri: ui://tenon/universe/{universeId}{?version}
mimeType: application/json
parameters:
  universeId: {$ref: ../../shared/universe-id.yaml}
  version: {type: integer, description: "The version last heard of. It only keeps a client from answering out of its cache."}
output:
  type: object
  x-go-name: Scene
  additionalProperties: false
  required: [name, version, state, edits]
  properties:
    name: {type: string}
    version: {type: integer}
    state: {$ref: ../../shared/state.yaml}
    edits:
      type: array
      description: The latest versions, oldest first.
      items:
        type: object
        x-go-name: Edit
        additionalProperties: false
        required: [version, action]
        properties:
          version: {type: integer}
          action: {type: string, description: "The command's type, or else the history's action."}
          id: {type: string, description: What it acted on.}
