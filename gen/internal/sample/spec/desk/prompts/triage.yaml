name: triage
description: Asks for a triage.
arguments:
  type: object
  required: [topic]
  properties:
    topic: {type: string}
    count: {type: integer, default: 3}
    tone: {type: string, enum: [dry, warm], default: dry}
template: Write {{count}} {{tone}} lines on {{topic}}.
