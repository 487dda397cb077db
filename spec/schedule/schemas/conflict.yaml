type: object
description: A time when activities, each at its earliest, would need more of a resource than there is.
additionalProperties: false
required: [resource, start, end, demand, capacity, activities]
properties:
  resource: {type: string}
  start: {type: number}
  end: {type: number}
  demand: {type: number, description: The peak.}
  capacity: {type: number}
  activities: {type: array, items: {type: string}, description: At most 50 are named.}
