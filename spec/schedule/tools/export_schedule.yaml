name: export_schedule
title: Export a schedule
description: >-
  Returns the latest stored plan of that name as a file's text: ics for a calendar, csv for a spreadsheet, mspdi for
  MS Project, mermaid for Markdown, or svg for a Gantt chart. content is the whole file, never cut short: for each
  activity about 0.1 KB in mermaid, 0.2 KB in csv, 0.3 KB in ics and 1 KB in mspdi or svg. For a long one give path,
  which writes the file and returns only its size; an existing file is replaced only if overwrite is true. A csv or mspdi
  export imports back to the same plan. What the format cannot say is listed in analysis.warnings.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false}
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
      enum: [ics, csv, mspdi, mermaid, svg]
    path: {type: string, minLength: 1, description: A file to write on the server's machine. Works on stdio and the command line only.}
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
    # Last, so that a client that cuts a long result still shows the rest.
    content: {type: string, description: The file's text. Left out if it was written to path and is long.}
examples:
  - description: A chart to paste into Markdown.
    input: {schedule_name: website, format: mermaid}
