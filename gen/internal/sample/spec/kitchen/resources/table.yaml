name: table
description: One table.
uri: tables://{name}{?seats}
parameters:
  seats: {type: integer, minimum: 1}
complete: [name]
output: {type: array, items: {type: string}}
