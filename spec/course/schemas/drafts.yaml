type: array
maxItems: 20
items: {$ref: new-strategy.yaml}
x-advertise: {type: array, description: "Unsaved strategies, as for create_strategy.", items: {type: object}}
