name: create_strategy
title: Create a navigation strategy
description: >-
  Stores a navigation strategy for good: it can never be updated or deleted, so first try it as a draft in
  simulate_learners. read_course strategies://schema/CLASS gives a class's config, and strategies://roles says what each does.
  Prerequisites are a hierarchyDefinition: {"prerequisites":{"TAG":[{"tag":"FIRST","masteryThreshold":{"minCount":8}}]}}.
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
