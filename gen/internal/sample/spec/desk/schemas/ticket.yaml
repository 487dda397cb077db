type: object
required: [title]
properties:
  id: {type: string, format: uuid, x-go-tags: {db: ticket_id}}
  title: {type: string, minLength: 1, aliases: [subject]}
  due: {type: [string, "null"], format: date-time, x-go-type: time.Time}
  day: {type: string, format: date, x-go-type: time.Time}
  effort: {type: string, format: duration, x-go-type: time.Duration, default: PT1H}
  delay: {type: string, x-go-type: time.Duration}
  scan: {type: string, contentEncoding: base64, x-go-type: "[]byte"}
  price: {type: number, format: decimal, minimum: 0}
  from: {type: string, x-go-type: net/netip.Addr}
  view: {type: string, enum: [keys, values]}
  urgent: {type: boolean, deprecated: true, description: Use due.}
  dryRun: {type: boolean}
  children: {type: array, items: {$ref: ticket.yaml}}
  custom: {type: object, x-near-miss: keep, properties: {colour: {type: string}}}
  login:
    type: object
    required: [user, password]
    properties:
      user: {type: string}
      password: {type: string, writeOnly: true, minLength: 8}
      pins: {type: array, items: {type: string, format: password, pattern: "^[0-9]+$"}}
