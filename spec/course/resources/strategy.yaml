name: strategy
description: One stored strategy, with all its fields.
uri: strategies://{strategyId}
parameters:
  strategyId: {type: string}
complete: [strategyId]
output:
  x-go-name: StrategyDetail
  type: object
  required: [strategy, role]
  properties:
    strategy: {$ref: ../schemas/document.yaml}
    role: {$ref: ../schemas/role.yaml}
    parsedConfig: {description: "serializedData, if that is JSON."}
