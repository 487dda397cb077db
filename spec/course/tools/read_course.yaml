name: read_course
title: Read the course
description: |-
  Returns one course resource as JSON. Percent-encode names. Lists take ?limit=&offset=, and give the next page's URI as next.
  strategies://all, strategies://{strategyId}, strategies://role/{roleType} (generator or filter)
  strategies://roles: the strategy classes
  strategies://schema/{implementingClass}: a class's config schema and example
  course://config: settings and rating statistics
  cards://all, cards://{cardId}, cards://tag/{tagName}, cards://shape/{shapeName}, cards://elo/{eloRange} (900-1100)
  tags://all, tags://stats, tags://distribution, tags://{tagName}
  tags://union/{tags}, tags://intersect/{tags} (a+b), tags://exclusive/{tags} (a-b: with a, without b)
  shapes://all, shapes://{shapeName}, schema://{dataShapeName}: the kinds of card, and their data
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
overflow: Add ?limit= to the URI, with a smaller number.
input:
  type: object
  required: [uri]
  additionalProperties: false
  properties:
    uri: {type: string, minLength: 1, description: "Such as tags://all."}
    full: {type: boolean, default: false, description: "Returns a document of over 40 KB whole. Otherwise its longest parts are cut, unless the URI has a limit."}
output:
  x-go-type: json.RawMessage
  type: object
  description: The resource.
  properties:
    abridged: {type: string, description: "What was cut for its size, if anything was."}
examples:
  - input: {uri: "strategies://schema/hierarchyDefinition"}
  - input: {uri: "cards://all?limit=5"}
