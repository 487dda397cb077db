type: object
description: What has happened to one activity.
additionalProperties: false
required: [id]
properties:
  id: {type: string}
  status: {$ref: progress-status.yaml, description: "By default done with an actual_end or at 100 percent, and otherwise started."}
  actual_start: {$ref: moment.yaml, description: "By default as planned or, if that is not before now, as long ago as its progress implies."}
  actual_end: {$ref: moment.yaml, description: "By default its start plus its duration, but not after now."}
  remaining: {$ref: span.yaml, description: The work left after now. By default what its duration leaves.}
  percent_complete: {type: number, minimum: 0, maximum: 100, description: "In place of remaining, the share of its planned duration that is done."}
  resume: {$ref: moment.yaml, description: Pauses the rest until then.}
x-advertise:
  type: object
  required: [id]
  properties:
    id: {type: string}
    status: {type: string, enum: [done, started, failed]}
    actual_start: {anyOf: [{type: number}, {type: string}], description: By default as planned.}
    actual_end: {anyOf: [{type: number}, {type: string}]}
    remaining: {anyOf: [{type: number}, {type: string}], description: Work left after now. By default what its duration leaves.}
    percent_complete: {type: number, description: "0 to 100, in place of remaining."}
    resume: {anyOf: [{type: number}, {type: string}], description: Pauses the rest until then.}
