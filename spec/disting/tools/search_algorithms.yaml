name: search_algorithms
title: Search the module's algorithms
description: >-
  Finds the disting NT's algorithms and plug-ins by name, guid or purpose, with their specifications.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    query: {type: string, maxLength: 200, description: 'Such as "echo". All if left out.'}
    limit: {type: integer, minimum: 1, maximum: 1000, default: 50, description: Most to return.}
    offset: {type: integer, minimum: 0, maximum: 32767, default: 0, description: Matches to skip.}
output:
  x-go-name: SearchResult
  $ref: ../schemas/outcome.yaml
  required: [data]
  properties:
    data:
      x-go-name: Matches
      type: object
      required: [total, algorithms]
      properties:
        total: {type: integer}
        next_offset: {type: integer, description: Present if there are more.}
        algorithms: {type: array, items: {$ref: ../schemas/library-entry.yaml}}
examples:
  - input: {query: filter}
