name: create_strategy
title: Create a navigation strategy
description: >-
  Stores a navigation strategy. It is live for every learner at once and can never be updated or deleted, so first try
  it as a draft in preview_pipeline. The config is checked against its class: read_course strategies://schema/CLASS
  gives the schema and an example. Generators propose cards: elo (near the learner's rating), srs (due reviews),
  hardcodedOrder (a fixed list), prescribed (must-see cards). Filters rescale them: hierarchyDefinition (prerequisites),
  interferenceMitigator (keeps confusable tags apart), relativePriority (favours tags), userTagPreference (each
  learner's choices). Read the warnings in the result.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
input: {$ref: ../schemas/new-strategy.yaml}
output:
  type: object
  required: [success, strategyId, message, warnings]
  properties:
    success: {type: boolean}
    strategyId: {type: string}
    message: {type: string}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - description: Hold food back until numbers have had four attempts.
    input:
      name: Numbers before food
      description: Ordering food needs numbers.
      implementingClass: hierarchyDefinition
      serializedData: '{"prerequisites":{"food":[{"tag":"numbers","masteryThreshold":{"minCount":4}}]}}'
