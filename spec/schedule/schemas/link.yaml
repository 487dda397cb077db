type: object
x-near-miss: refuse
required: [id]
properties:
  id: {type: string, description: The predecessor.}
  type:
    type: string
    description: Which ends are tied, the predecessor's first.
    enum: [FS, SS, FF, SF]
    default: FS
  lag: {$ref: span.yaml, description: The minimum lag; it may be negative.}
  max_lag: {$ref: span.yaml, description: The maximum lag.}
  elapsed: {type: boolean, description: The lags ignore calendars.}
  calendar: {type: string, description: The name in constraints.calendars that the lags count in.}
