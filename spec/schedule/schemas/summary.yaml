description: A heading over the activities that name it as their parent. It spans them, and is not scheduled itself.
type: object
additionalProperties: false
required: [id]
properties:
  id: {type: string, minLength: 1}
  name: {type: string}
  parent: {type: string, description: The summary above it.}
