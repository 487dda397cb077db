name: interferenceMitigator
description: >-
  Keeps easily confused tags apart. While the learner has started one tag of a set but not matured in it, cards with
  the set's other tags are held back.
attributes: {role: filter}
schema:
  type: object
  properties:
    interferenceSets:
      type: array
      description: 'Sets of confusable tags: all of them {"tags": [...], "decay": 0.8}, or all of them bare lists of tags.'
      items:
        x-go-name: InterferenceEntry
        oneOf:
          - x-go-name: InterferenceSet
            type: object
            required: [tags]
            properties:
              tags: {type: array, description: Tags that are confused with each other., items: {type: string, minLength: 1}}
              decay: {type: number, minimum: 0, maximum: 1, description: The share of the score that is lost; defaultDecay by default.}
          - type: array
            items: {type: string, minLength: 1}
    defaultDecay:
      {type: number, minimum: 0, maximum: 1, default: 0.8, description: The share of the score that a held-back card loses.}
    maturityThreshold:
      x-go-name: MaturityThreshold
      type: object
      description: What a started tag must reach to stop holding others back.
      properties:
        minCount: {type: number, minimum: 0, default: 10, description: Attempts needed.}
        minElo: {type: number, description: The rating needed on the tag.}
        minElapsedDays: {type: number, minimum: 0, default: 3, description: "Counted as two attempts a day, not by the clock."}
examples:
  - interferenceSets: [{tags: [ser, estar], decay: 0.6}]
    maturityThreshold: {minCount: 8}
