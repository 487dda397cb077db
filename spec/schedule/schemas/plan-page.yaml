type: object
description: One page of a stored plan.
additionalProperties: false
required: [schedule_name, version, versions, page, pages, rows_total, schedule]
properties:
  schedule_name: {type: string}
  version: {type: integer}
  versions: {type: integer, description: How many plans of this name are stored.}
  page: {type: integer}
  pages: {type: integer}
  next: {type: string, description: The URI of the next page.}
  rows_total: {type: integer}
  status: {$ref: status.yaml}
  reason: {type: string}
  schedule:
    type: array
    items: {$ref: row.yaml}
  analysis: {$ref: analysis.yaml, description: On the first page.}
