description: >-
  A phase: a heading over the activities that name it as their parent. It spans them, and its links and dates bind them
  all. Activities and other summaries may depend on it.
type: object
additionalProperties: false
required: [id]
properties:
  id: {type: string, minLength: 1}
  name: {type: string}
  notes: {type: string}
  parent: {type: string, description: The summary above it.}
  dependencies:
    type: array
    description: Predecessors, as ids or links.
    items: {$ref: dependency.yaml}
  release: {$ref: moment.yaml, description: The earliest start of all that is under it.}
  deadline: {$ref: moment.yaml, description: The latest end of all that is under it.}
