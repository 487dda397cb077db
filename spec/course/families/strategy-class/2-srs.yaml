name: srs
description: >-
  Proposes the reviews that are due, the most overdue first, except those of cards tagged srs:skip. A default one runs
  unless one is stored.
attributes: {role: generator}
schema:
  type: object
  properties:
    healthyBacklog:
      type: number
      minimum: 0
      default: 20
      description: How many due reviews are normal. Review scores double each time that many more are due.
examples: [{healthyBacklog: 30}]
