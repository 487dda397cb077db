$ref: partial-state.yaml
description: The new state. What is left out becomes empty; time is ignored.
required: [stars, rootIds]
