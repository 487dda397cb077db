type: object
description: Whom to preview for. By default, a new learner rated 1000.
x-advertise:
  type: object
  description: >-
    A new learner by default. Keys: mastered [tag], elo (a number, or {global: {score, count}, tags: {TAG: {score, count}}}),
    seen [cardId], reviews [{cardId, scheduledAt, reviewTime}], tagPreferences {TAG: factor}, prescribedState, id, userName (CouchDB).
additionalProperties: false
properties:
  mastered:
    type: array
    description: Tags taken as mastered, whatever the threshold. Shows the far side of a gate.
    items: {type: string}
  userName:
    type: string
    minLength: 1
    maxLength: 100
    description: Reads a real learner's state (with --couchdb only). Other fields override it.
  id: {type: string, description: Seeds learnable weights.}
  elo:
    x-go-name: LearnerRating
    oneOf:
      - x-go-name: Ratings
        type: object
        additionalProperties: false
        properties:
          global: {$ref: rating.yaml}
          tags: {type: object, additionalProperties: {$ref: rating.yaml}}
          misc: {$ref: document.yaml}
      - type: number
      - type: "null"
    x-advertise:
      type: object
      description: '{"global": {"score": 1100, "count": 40}, "tags": {"<tag>": {"score": 1050, "count": 6}}}, or a bare number.'
  reviews:
    type: array
    description: Scheduled reviews, due or not. Times are like 2026-03-01T12:00:00Z.
    items:
      x-go-name: Review
      type: object
      required: [cardId, scheduledAt, reviewTime]
      properties:
        cardId: {type: string}
        scheduledAt: {type: string, format: date-time}
        reviewTime: {type: string, format: date-time}
        courseId: {type: string}
  seen: {type: array, description: Ids of cards already met., items: {type: string}}
  tagPreferences:
    type: object
    description: A multiplier by tag, for userTagPreference.
    additionalProperties: {type: number}
  prescribedState:
    x-go-name: PrescribedState
    type: object
    properties:
      groups:
        type: object
        additionalProperties:
          x-go-name: GroupProgress
          type: object
          properties:
            encounteredCardIds: {type: array, items: {type: string}}
            sessionsSinceSurfaced: {type: number}
      practiceDebt: {type: object, additionalProperties: {type: string, format: date-time}}
    x-advertise:
      type: object
      description: '{"groups": {"<id>": {"encounteredCardIds": [], "sessionsSinceSurfaced": 0}}, "practiceDebt": {"<tag>": "<time>"}}'
