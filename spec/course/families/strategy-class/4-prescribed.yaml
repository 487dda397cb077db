name: prescribed
description: >-
  Pushes chosen cards until the learner has met them. While a hierarchyDefinition locks a target, it also pushes the
  cards that would unlock it.
attributes: {role: generator}
schema:
  type: object
  properties:
    groups:
      type: array
      description: Sets of target cards, each with its own pace.
      items:
        x-go-name: PrescribedGroup
        type: object
        required: [targetCardIds]
        properties:
          id: {type: string, description: "Keys the learner's progress; group-1, group-2 and so on by default."}
          targetCardIds:
            type: array
            description: The cards to push, in order. A group with none is ignored.
            items: {type: string, minLength: 1}
          supportCardIds:
            type: array
            description: Cards to push while a target is locked. Without any, they are found by prerequisite tag.
            items: {type: string, minLength: 1}
          freshnessWindowSessions:
            {type: number, minimum: 0, default: 3, description: Sessions without a target before the pressure grows.}
          maxDirectTargetsPerRun: {type: number, minimum: 0, default: 3, description: Most targets in one session.}
          maxSupportCardsPerRun: {type: number, minimum: 0, default: 3, description: Most support cards in one session.}
          hierarchyWalk:
            x-go-name: HierarchyWalk
            type: object
            description: How far down the unmet prerequisites to look for support.
            properties:
              enabled: {type: boolean, default: true, description: "If false, only direct prerequisites count."}
              maxDepth: {type: number, minimum: 0, default: 2, description: Levels below the direct prerequisites.}
          practiceTagPatterns:
            type: array
            description: Gated tags to drill once they open; * is a wildcard.
            items: {type: string, minLength: 1}
          practiceMinCount: {type: number, minimum: 0, default: 3, description: Attempts at which drilling a tag stops.}
          maxPracticeCardsPerRun: {type: number, minimum: 0, default: 4, description: Most drill cards in one session.}
          supportTagPatterns: {type: array, description: Has no effect., items: {type: string}}
          retireOnEncounter: {type: boolean, description: Has no effect; a target that was met is always retired.}
examples:
  - groups: [{id: first-verbs, targetCardIds: [c-soy, c-estoy], maxDirectTargetsPerRun: 1}]
