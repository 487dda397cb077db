type: object
description: Applied after the filters. Entries are tag names or card ids; * is a wildcard. Required cards score Infinity.
x-advertise:
  type: object
  description: "excludeCards, excludeTags, requireCards, requireTags: lists; boostCards, boostTags: {name: factor}. * is a wildcard."
additionalProperties: false
properties:
  excludeCards: {$ref: "#/$defs/patterns"}
  excludeTags: {$ref: "#/$defs/patterns"}
  boostTags: {$ref: "#/$defs/boosts"}
  boostCards: {$ref: "#/$defs/boosts"}
  requireCards: {$ref: "#/$defs/patterns"}
  requireTags: {$ref: "#/$defs/patterns"}
$defs:
  patterns: {type: array, maxItems: 500, items: {type: string}}
  boosts:
    # Kept as written, because boosts apply, and show in a trace, in that order.
    x-go-type: json.RawMessage
    type: object
    maxProperties: 500
    additionalProperties: {type: number, minimum: 0}
