name: search_algorithms
title: Search the module's algorithms
description: >-
  Searches the algorithms and plug-ins that this disting NT has, by words of their name or by guid, best match
  first. Each comes with the specifications (such as a channel count) that add_algorithm takes. Without a query it
  lists them all.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    query: {type: string, maxLength: 200, description: 'Such as "delay stereo".'}
    limit: {type: integer, minimum: 1, maximum: 1000, default: 50, description: Most to return; 50 by default.}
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
        algorithms:
          type: array
          items:
            x-go-name: LibraryEntry
            type: object
            required: [guid, name, specifications]
            properties:
              guid: {type: string}
              name: {type: string}
              is_plugin: {type: boolean}
              specifications:
                type: array
                items:
                  x-go-name: Specification
                  type: object
                  required: [name, min_value, max_value, default_value]
                  properties:
                    name: {type: string}
                    min_value: {type: integer}
                    max_value: {type: integer}
                    default_value: {type: integer}
                    suffix: {type: string}
examples:
  - input: {query: filter}
