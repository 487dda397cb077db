name: cheese
description: Melts.
attributes: {diet: vegetarian}
schema: {type: object, required: [grams], properties: {grams: {type: integer}}}
examples: [{grams: 80}]
