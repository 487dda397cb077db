type: object
x-near-miss: refuse
properties:
  capacity: {type: number, minimum: 0, default: 1, description: "How much there is at any one time or, if not renewable, in all."}
  renewable: {type: boolean, default: true}
  calendar: {$ref: calendar.yaml}
