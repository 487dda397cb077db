name: userTagPreference
description: >-
  Applies each learner's own tag multipliers. For a learner who has any, it also caps every card's score at 1. It has
  no config.
attributes: {role: filter}
schema: {type: object, properties: {}}
examples: [{}]
