name: preview_pipeline
title: Preview what a learner gets
description: >-
  Runs the course's strategies for one learner and returns the best cards, each with its score after every step. Writes
  nothing. Mode session is what the learner would study now; forecast is the filters' view of the whole course, each card
  starting at 1. Put unsaved strategies in draft to try them before create_strategy: each card then has its rank, its
  score and rank without them, and why. The result's draft.displaced has the cards that they push out, and
  draft.mostChanged those that they affect most, whatever their rank. Use learner.mastered to see the far side of a prerequisite gate.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
overflow: Give a smaller limit.
input:
  type: object
  additionalProperties: false
  properties:
    learner: {$ref: ../schemas/learner.yaml}
    mode: {x-go-name: PreviewMode, type: string, enum: [session, forecast], default: session, description: session by default.}
    limit:
      type: integer
      minimum: 1
      maximum: 1000000
      description: Most cards to return. By default 20 in a session, and about 30 KB of a forecast.
    now: {type: string, format: date-time, description: "The clock, like 2026-03-01T12:00:00Z; the present by default."}
    random:
      type: number
      minimum: 0
      exclusiveMaximum: 1
      default: 0.5
      x-advertise: {type: number, description: "The value of every random draw, from 0 to below 1; 0.5 by default. 0 samples the nearest-rated cards."}
    forecast:
      x-go-name: ForecastOptions
      type: object
      description: For mode forecast.
      additionalProperties: false
      properties:
        threshold: {type: number, default: 0.1, description: "Lowest score kept; 0.1 by default, 0 shows locked cards."}
        unseenOnly: {type: boolean, default: true, description: Leaves out seen cards; true by default.}
    hints: {$ref: ../schemas/hints.yaml}
    draft:
      type: array
      description: Unsaved strategies, as for create_strategy.
      maxItems: 20
      items: {$ref: ../schemas/new-strategy.yaml}
    explain: {type: boolean, description: Says why in words without a draft too.}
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
