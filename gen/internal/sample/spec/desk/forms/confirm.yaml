name: confirm
description: Asks before every ticket is closed.
schema:
  type: object
  required: [sure]
  properties:
    sure: {type: boolean}
    reason: {type: string, pattern: "^[a-z ]+$"}
