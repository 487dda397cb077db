$ref: order-patch.yaml
required: [table]
examples: [{table: a1, dishes: [{kind: pizza, slices: 8}]}]
