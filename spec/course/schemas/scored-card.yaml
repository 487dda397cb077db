type: object
required: [id, score, trace]
properties:
  id: {type: string}
  score: {$ref: score.yaml}
  trace:
    type: array
    description: Pairs of a strategy's id and the score after it.
    items:
      type: array
      items: {x-go-type: json.RawMessage, anyOf: [{type: string}, {type: number}]}
  rank: {type: integer, description: "With a draft: its place, from 1; absent if the draft removes the card."}
  without:
    x-go-name: Standing
    type: object
    description: "With a draft: how the card does without it. No rank means that it is not offered."
    required: [score]
    properties:
      score: {$ref: score.yaml}
      rank: {type: integer}
  why: {type: string, description: What made the score or changed it.}
  text: {type: string, description: The start of the card's text.}
