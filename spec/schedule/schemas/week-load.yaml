type: object
description: One resource's work in one week, in time units.
additionalProperties: false
required: [resource, start, work, available, activities]
properties:
  resource: {type: string}
  week: {type: string, description: Its Monday.}
  start: {type: number, description: "Where it begins. Without dates, a week is seven days."}
  work: {type: number, description: Amount times time worked.}
  available: {type: number, description: "Capacity times working time, less leave."}
  utilization: {type: number, description: "Work over available, if any is."}
  activities: {type: array, items: {type: string}, description: The first 20.}
