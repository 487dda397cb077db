name: hardcodedOrder
description: >-
  Proposes the listed cards that have no review scheduled, scoring from 1 for the first down towards 0.5 for the last.
  The config is an array of card ids. vue-skuilder releases since December 2025 skip this class.
attributes: {role: generator}
schema:
  type: array
  description: Card ids, in teaching order.
  items: {type: string, minLength: 1}
examples: [[c-hola, c-gracias, c-adios]]
