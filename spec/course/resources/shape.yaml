name: shape
description: One kind of card, with its fields and examples.
uri: shapes://{shapeName}
parameters:
  shapeName: {type: string}
complete: [shapeName]
output: {$ref: ../schemas/shape.yaml}
