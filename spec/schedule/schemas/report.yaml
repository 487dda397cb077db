type: object
description: What has happened to one activity.
additionalProperties: false
required: [id, status]
properties:
  id: {type: string}
  status: {$ref: progress-status.yaml}
  actual_start: {$ref: moment.yaml, description: "By default as planned, but not after now."}
  actual_end: {$ref: moment.yaml, description: "By default its start plus its duration, but not after now."}
  remaining: {$ref: span.yaml, description: The work left after now. By default what its duration leaves.}
