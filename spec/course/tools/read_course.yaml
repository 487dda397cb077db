name: read_course
title: Read the course
description: |-
  Returns a course resource. Percent-encode names. Lists take ?limit=&offset=.
  strategies://all, strategies://{strategyId}, strategies://role/{roleType}, strategies://roles, strategies://schema/{implementingClass}
  course://config, shapes://all, shapes://{shapeName}, schema://{dataShapeName}
  cards://all, cards://{cardId}, cards://tag/{tagName}, cards://shape/{shapeName}, cards://elo/{eloRange} (900-1100)
  tags://all, tags://stats, tags://distribution, tags://{tagName}, tags://union/{tags}, tags://intersect/{tags} (a+b), tags://exclusive/{tags} (a-b)
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
overflow: Add ?limit= to the URI, with a smaller number.
input:
  type: object
  required: [uri]
  additionalProperties: false
  properties:
    uri: {type: string, minLength: 1, description: "Such as tags://all."}
    full: {type: boolean, default: false, description: Cuts nothing past 40 KB.}
output:
  x-go-type: json.RawMessage
  type: object
  description: The resource.
  properties:
    abridged: {type: string, description: "What was cut for its size, if anything was."}
examples:
  - input: {uri: "strategies://schema/hierarchyDefinition"}
  - input: {uri: "cards://all?limit=5"}
