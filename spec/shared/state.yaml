$ref: partial-state.yaml
description: A whole universe.
required: [stars, rootIds, groups, rootGroupIds, belts, smallBodyFields, protoplanetaryDisks, nebulae, time]
