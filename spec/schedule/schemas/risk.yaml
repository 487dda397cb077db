type: object
description: The finish that 50, 80 and 95 in 100 simulated runs meet.
additionalProperties: false
required: [runs, p50, p80, p95]
properties:
  runs: {type: integer}
  p50: {type: number}
  p80: {type: number}
  p95: {type: number}
  p50_date: {type: string}
  p80_date: {type: string}
  p95_date: {type: string}
