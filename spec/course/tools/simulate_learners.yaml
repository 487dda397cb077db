name: simulate_learners
title: Simulate a class
description: >-
  Lets model pupils study daily, and returns the day that each tag is met and unlocked, the load, and findings with
  remedies. Stores nothing. With draft, compares the same pupils with and without it.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
heavy: true
input:
  type: object
  additionalProperties: false
  properties:
    days: {type: integer, minimum: 1, maximum: 365, default: 30, description: One session a day.}
    minutesPerDay: {type: number, minimum: 0.05, maximum: 240, default: 10, description: Its length.}
    learners: {type: integer, minimum: 1, maximum: 1000, default: 30, description: Pupils.}
    accuracy: {type: number, minimum: 0, maximum: 1, description: A fixed share of right answers.}
    seed: {type: integer, default: 1, description: Picks the pupils.}
    draft: {$ref: ../schemas/drafts.yaml}
    chart: {type: boolean, default: false, description: Adds a picture.}
    full: {type: boolean, default: false, description: Cuts nothing past 40 KB.}
output:
  type: object
  required: [model, findings, totals, shownWhileLocked, neverReached, neverUnlocked, tags, daily, warnings]
  properties:
    model: {type: string, description: "What is vue-skuilder's, and what is assumed."}
    findings: {$ref: ../schemas/strings.yaml, description: "What goes wrong, why, and what to do."}
    totals: {$ref: ../schemas/class-totals.yaml}
    shownWhileLocked: {type: number, description: As in totals.}
    neverReached: {$ref: ../schemas/strings.yaml, description: Tags of which the median pupil is never shown a card.}
    neverUnlocked: {$ref: ../schemas/strings.yaml, description: Tags whose gate never opens for the median pupil.}
    tags:
      type: array
      description: In the order in which they open. A day is the median pupil's.
      items:
        x-go-name: TagProgress
        type: object
        required: [name, cards, firstSeenDay, unlockedDay, firstSeenUnlockedDay, reachedBy, unlockedBy, shownWhileLocked]
        properties:
          name: {type: string}
          cards: {type: integer}
          firstSeenDay: {$ref: ../schemas/day.yaml, description: "When a card of it is first shown, locked or not."}
          unlockedDay: {$ref: ../schemas/day.yaml, description: When its gate first opens; 1 if it has none.}
          firstSeenUnlockedDay: {$ref: ../schemas/day.yaml, description: When a card of it is first shown with every gate open.}
          firstSeenSpread: {type: array, description: The days of the 10th and the 90th percentile., items: {$ref: ../schemas/day.yaml}}
          unlockedSpread: {type: array, description: The days of the 10th and the 90th percentile., items: {$ref: ../schemas/day.yaml}}
          reachedBy: {type: integer, description: Pupils who are shown a card of it.}
          unlockedBy: {type: integer, description: Pupils for whom it opens.}
          shownWhileLocked: {type: number, description: "Times that a card of it came up with its gate shut, for the mean pupil."}
          without:
            x-go-name: TagBaseline
            type: object
            description: The same without the draft.
            required: [firstSeenDay, unlockedDay]
            properties:
              firstSeenDay: {$ref: ../schemas/day.yaml}
              unlockedDay: {$ref: ../schemas/day.yaml}
    daily:
      type: array
      description: The mean pupil's load.
      items:
        x-go-name: DailyLoad
        type: object
        required: [day, newCards, reviews, overdue, minutes]
        properties:
          day: {type: integer}
          newCards: {type: number, description: Cards shown that have no review yet.}
          reviews: {type: number}
          overdue: {type: number, description: Reviews still due after the session.}
          minutes: {type: number}
    draft:
      x-go-name: DraftComparison
      type: object
      description: Everything else is with the draft.
      required: [strategyIds, summary, without]
      properties:
        strategyIds: {$ref: ../schemas/strings.yaml}
        summary: {type: string}
        without: {$ref: ../schemas/class-totals.yaml}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - input: {days: 10, minutesPerDay: 1, learners: 10}
  - description: What a gate would change.
    input:
      days: 10
      minutesPerDay: 1
      learners: 10
      draft:
        - name: Numbers before food
          description: ""
          implementingClass: hierarchyDefinition
          serializedData: '{"prerequisites":{"food":[{"tag":"numbers","masteryThreshold":{"minCount":4}}]}}'
