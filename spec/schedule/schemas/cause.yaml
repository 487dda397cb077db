type: object
description: Why an activity changed.
additionalProperties: false
required: [kind, root, text]
properties:
  kind: {$ref: cause-kind.yaml}
  root: {type: string, description: The activity at which the chain of causes begins.}
  via: {type: string, description: The activity that it waits for.}
  resource: {type: string}
  text: {type: string}
