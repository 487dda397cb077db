name: hierarchyDefinition
description: >-
  Gates tags behind prerequisite tags. A card with a shut gate keeps 2% of its score. Gates are not transitive, and a
  tag counts as mastered once any entry that names it is met.
attributes: {role: filter}
schema:
  type: object
  properties:
    prerequisites:
      type: object
      description: 'For each gated tag, the list of what must be mastered first: {"<gated tag>": [{"tag": "<prerequisite>"}]}.'
      additionalProperties:
        type: array
        items:
          x-go-name: Prerequisite
          type: object
          required: [tag]
          properties:
            tag: {type: string, minLength: 1, description: The tag to master.}
            masteryThreshold:
              x-go-name: MasteryThreshold
              type: object
              description: Without one, mastery is 3 attempts and a tag rating no lower than the learner's global one.
              properties:
                minCount: {type: number, minimum: 0, default: 3, description: "Attempts needed. Given alone, ratings are ignored."}
                minElo: {type: number, description: The rating needed on the tag.}
            preReqBoost: {type: number, minimum: 0, description: "Multiplies the prerequisite's cards while the gate is shut, if above 1."}
            targetBoost: {type: number, minimum: 0, description: "Multiplies the gated tag's cards once the gate is open, if above 1."}
examples:
  - prerequisites:
      past-tense: [{tag: ser, masteryThreshold: {minCount: 5}, preReqBoost: 1.5}]
