name: export_course
title: Export the course
description: >-
  Writes the course as a static folder that vue-skuilder serves, or as a CSV that imports back. Without path, returns a
  small course.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
blanks: drop
heavy: true
overflow: Give a path.
input:
  type: object
  additionalProperties: false
  properties:
    path: {type: string, minLength: 1, description: A folder or .csv file. Not over HTTP.}
    format: {x-go-name: ExportFormat, type: string, enum: [static, csv], description: Told from the path by default.}
    withoutStrategies: {type: array, maxItems: 1000, description: Ids or names to leave out., items: {type: string}}
    overwrite: {type: boolean, default: false, description: Replaces an earlier export.}
    full: {type: boolean, default: false, description: Returns over 40 KB.}
output:
  type: object
  required: [success, courseId, format, cards, tags, strategies, media, warnings]
  properties:
    success: {type: boolean}
    courseId: {type: string}
    format: {type: string}
    path: {type: string, description: Where it was written.}
    cards: {type: integer}
    tags: {type: integer}
    strategies: {type: integer}
    media: {type: integer, description: Pictures and sounds.}
    documents: {type: array, description: "Without path: the course, as import_course takes it.", items: {$ref: ../schemas/document.yaml}}
    content: {type: string, description: "Without path: the CSV."}
    warnings: {$ref: ../schemas/strings.yaml}
examples:
  - description: The demo course, less its gates.
    input: {withoutStrategies: [Gates]}
  - input: {format: csv}
