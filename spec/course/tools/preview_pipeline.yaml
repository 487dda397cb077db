name: preview_pipeline
title: Preview what a learner gets
description: >-
  Returns the best cards for one learner now, with each score's steps. Writes nothing. With draft, says how each card
  would move, and why.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
overflow: Give a smaller limit.
input:
  type: object
  additionalProperties: false
  properties:
    learner: {$ref: ../schemas/learner.yaml}
    mode: {x-go-name: PreviewMode, type: string, enum: [session, forecast], default: session, description: "forecast filters the whole course."}
    limit:
      type: integer
      minimum: 1
      maximum: 1000000
      description: Most cards to return.
    now: {type: string, format: date-time, description: The clock.}
    random:
      type: number
      minimum: 0
      exclusiveMaximum: 1
      default: 0.5
      x-advertise: {type: number, description: "Every random draw; 0.5 by default."}
    forecast:
      x-go-name: ForecastOptions
      type: object
      description: For mode forecast.
      x-advertise: {type: object, description: "{threshold: 0.1, unseenOnly: true}. Threshold 0 shows locked cards."}
      additionalProperties: false
      properties:
        threshold: {type: number, default: 0.1, description: "Lowest score kept; 0.1 by default, 0 shows locked cards."}
        unseenOnly: {type: boolean, default: true, description: Leaves out seen cards; true by default.}
    hints: {$ref: ../schemas/hints.yaml}
    draft: {$ref: ../schemas/drafts.yaml}
    explain: {type: boolean, description: Says why in words.}
output:
  type: object
  required: [generators, filters, skipped, cards, total, warnings]
  properties:
    generators: {$ref: ../schemas/strings.yaml, description: Strategy ids in run order.}
    filters: {$ref: ../schemas/strings.yaml, description: Strategy ids in run order.}
    skipped: {$ref: ../schemas/strings.yaml, description: Stored strategies that do not run.}
    error: {type: string, description: Set if a stored strategy makes every run fail. Learners then get no cards.}
    cards: {type: array, description: Best first., items: {$ref: ../schemas/scored-card.yaml}}
    total: {type: integer, description: Cards before the limit.}
    draft:
      x-go-name: DraftEffect
      type: object
      required: [strategyIds, summary, displaced, mostChanged]
      properties:
        strategyIds: {$ref: ../schemas/strings.yaml}
        summary: {type: string}
        displaced:
          type: array
          description: Cards that are within the limit only without the draft.
          items: {$ref: ../schemas/scored-card.yaml}
        mostChanged:
          type: array
          description: Up to five cards of any rank that the draft brings in, removes, or rescales by the largest factor.
          items: {$ref: ../schemas/scored-card.yaml}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - description: A new learner's first session.
    input: {limit: 5}
  - description: The whole course, for a learner who is past the greetings.
    input: {mode: forecast, learner: {mastered: [greetings]}, forecast: {threshold: 0}}
  - description: What favouring food would change.
    input:
      draft:
        - name: Food first
          description: ""
          implementingClass: relativePriority
          serializedData: '{"tagPriorities":{"food":1},"priorityInfluence":2}'
