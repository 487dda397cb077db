name: elo
description: >-
  Proposes cards that have no review scheduled, favouring those rated near the learner. A default one runs unless one is
  stored. It has no config.
attributes: {role: generator}
schema: {type: object, properties: {}}
examples: [{}]
