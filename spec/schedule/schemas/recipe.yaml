type: object
description: A method of a domain's task. Variables in `requires` that are not parameters take each value that makes it hold.
additionalProperties: false
required: [steps]
properties:
  name: {type: string}
  requires: {$ref: conditions.yaml}
  steps:
    type: array
    items: {$ref: call.yaml}
  ordered: {type: boolean, default: true, description: "If false, the steps overlap in time wherever their fluents and resources allow."}
