type: object
description: The whole simulation, for the mean pupil.
required: [cardsSeen, reviews, shownWhileLocked, accuracy, finalElo, minutesPerDay]
properties:
  cardsSeen: {type: number, description: Different cards.}
  reviews: {type: number}
  shownWhileLocked: {type: number, description: Times that a card came up with a gate still shut.}
  accuracy: {type: number, description: The share of first attempts that were right.}
  finalElo: {type: number}
  minutesPerDay: {type: number, description: Less than was given if the cards run out.}
