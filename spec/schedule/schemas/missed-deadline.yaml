type: object
additionalProperties: false
required: [deadline, end, late_by]
properties:
  id: {type: string, description: Absent for the deadline of the whole plan.}
  deadline: {type: number}
  end: {type: number}
  late_by: {type: number}
