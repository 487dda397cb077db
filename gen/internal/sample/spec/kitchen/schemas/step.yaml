description: A step, or steps that run together.
anyOf:
  - {title: Single, type: object, required: [do], properties: {do: {type: string}, then: {$ref: step.yaml}}}
  - {title: Parallel, type: object, required: [all], properties: {all: {type: array, items: {$ref: step.yaml}}, then: {$ref: step.yaml}}}
