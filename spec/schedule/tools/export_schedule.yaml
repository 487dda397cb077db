name: export_schedule
title: Export a schedule
description: >-
  Makes a file of a stored plan: ics for a calendar, xlsx or csv for a spreadsheet, mspdi for MS Project, mermaid for
  Markdown, or svg for a Gantt chart. content is the whole file, up to 1 KB an activity, so for a long plan give path.
  xlsx, csv and mspdi import back to the same plan, with progress, baseline and costs. What the format cannot say is in
  analysis.warnings.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
blanks: drop
state: schedule/{schedule_name}
overflow: Give a path to write the file, or read the plan a page at a time from schedule://{schedule_name}.
input:
  type: object
  additionalProperties: false
  required: [schedule_name, format]
  properties:
    schedule_name: {$ref: ../schemas/schedule-name.yaml}
    format:
      type: string
      x-go-name: ExportFormat
      description: The kind of file. mspdi is MS Project XML.
      enum: [ics, csv, xlsx, mspdi, mermaid, svg]
    path: {type: string, minLength: 1, description: "A file to write on the server's machine, with the format's extension; not over HTTP."}
    overwrite: {type: boolean, default: false, description: Replace the file at path if there is one.}
    start_date: {type: string, description: "An ISO 8601 date from which to lay a plan that has no dates on Monday to Friday."}
output:
  type: object
  additionalProperties: false
  required: [status, format, bytes, analysis]
  properties:
    status: {$ref: ../schemas/status.yaml}
    format: {type: string}
    path: {type: string, description: The absolute path that was written.}
    bytes: {type: integer, description: The size of the whole file.}
    analysis:
      type: object
      x-go-name: ExportAnalysis
      additionalProperties: false
      required: [warnings]
      properties:
        warnings: {type: array, items: {type: string}, description: What the format cannot say.}
    encoding: {type: string, description: "base64, if content is that and not the file's text."}
    # Last, so that a client that cuts a long result still shows the rest.
    content: {type: string, description: The file's text. Left out if it was written to path and is long.}
examples:
  - description: A chart to paste into Markdown.
    input: {schedule_name: website, format: mermaid}
