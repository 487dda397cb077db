type: object
x-near-miss: refuse
properties:
  capacity: {$ref: capacity.yaml, default: 1}
  renewable: {type: boolean, default: true}
  calendar: {$ref: calendar.yaml}
  skills: {type: array, items: {type: string, minLength: 1}, description: What activities may pick it for.}
  rate: {type: number, minimum: 0, maximum: 1000000000, description: "The cost of one unit for one time unit worked or, if not renewable, of one unit used."}
  setup_times:
    type: object
    description: "On a one-unit resource, the changeover between consecutive activities, as {from family: {to family: time}}."
    additionalProperties:
      type: object
      additionalProperties: {$ref: span.yaml}
