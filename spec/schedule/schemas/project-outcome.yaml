type: object
additionalProperties: false
required: [start, finish, lateness]
properties:
  start: {type: number}
  finish: {type: number}
  finish_date: {type: string}
  due: {type: number}
  lateness: {type: number, description: "How long after its due date it ends, or 0."}
