name: herbs
description: Go on last.
attributes: {diet: vegan}
schema: {type: array, items: {type: string}}
