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
  from: {type: string, x-go-type: net/netip.Addr, maxLength: 15, default: 127.0.0.1}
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
  hook:
    x-go-type: json.RawMessage
    type: object
    properties:
      key: {type: string, writeOnly: true, minLength: 4}
      steps:
        type: array
        items:
          oneOf:
            - {type: object, required: [kind, value], properties: {kind: {const: secret}, value: {writeOnly: true}}}
            - {type: object, required: [kind, value], properties: {kind: {const: plain}}}
  sealed:
    type: object
    anyOf: [{properties: {a: {type: integer}}}, {properties: {key: {type: string, writeOnly: true}}}]
    unevaluatedProperties: false
  access:
    type: object
    properties:
      by: {type: string}
      phrase: {$ref: passphrase.yaml}
      keyFile: {type: string}
      issued: {$ref: passphrase.yaml, readOnly: true}
    oneOf: [{required: [phrase]}, {required: [keyFile]}]
    if: {required: [by]}
    then: {required: [phrase]}
