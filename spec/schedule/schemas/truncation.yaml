type: object
description: Present when the result was cut to fit.
additionalProperties: false
required: [rows_shown, rows_total, rest]
properties:
  rows_shown: {type: integer}
  rows_total: {type: integer}
  lists:
    type: object
    description: The full length of each list of the analysis that was cut.
    additionalProperties: {type: integer}
  rest: {type: string, description: How to get the rest.}
