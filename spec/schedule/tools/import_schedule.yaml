name: import_schedule
title: Import a schedule
description: >-
  Reads a plan from MS Project XML, Primavera XER or XML, GanttProject, CSV, .xlsx or PSPLIB, then schedules and stores it,
  answering as schedule_activities does. Rows keep the file's ids, progress, costs and baseline. A planning tool's file gets
  the dates that the tool computes. A sheet may be a Jira or Asana export, or have a task column and Duration (or Start and
  Finish), Predecessors (3, 4FS+2d), Resources, Due and % Complete. What was not honoured is in analysis.warnings.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
view: ui://tenon/schedule
state: schedule/{schedule_name}
heavy: true
overflow: Leave out detail, and read the stored plan a page at a time from schedule://{schedule_name}.
input:
  type: object
  additionalProperties: false
  properties:
    content: {type: string, description: The file's text. Give this or path.}
    path: {type: string, description: A file on the server's machine; not over HTTP.}
    encoding: {type: string, description: "Of a file that is not Unicode, such as windows-1251; or base64, for binary content."}
    format:
      type: string
      x-go-name: ImportFormat
      description: Told from the content by default. mspdi (or xml) is MS Project XML; psplib covers sm, mm, sch, rcp and rcmp.
      enum: [mspdi, xml, xer, p6xml, gan, csv, xlsx, psplib, sm, mm, sch, rcp, rcmp]
      x-advertise: {type: string, description: Told from the content by default.}
    schedule_name: {$ref: ../schemas/schedule-name.yaml, description: "By default the file's name, numbered if a plan has it."}
    level_resources: {type: boolean, description: "By default false for a planning tool's file, and true for sheets and PSPLIB."}
    start_date: {type: string, description: "An ISO 8601 date, for a file that has none."}
    calendar:
      $ref: ../schemas/calendar.yaml
      x-advertise:
        type: object
        description: "For a sheet, as constraints.calendar of schedule_activities."
    time_zone: {type: string, description: An IANA name such as Europe/Berlin.}
    columns:
      type: object
      description: >-
        A sheet's own headings, as {"name": "Event", "resources": "Group"}. Other fields are id, duration, predecessors,
        start, finish, due, parent, percent_complete, priority and cost. "" ignores a field.
      maxProperties: 100
      additionalProperties: {type: string}
    default_duration: {$ref: ../schemas/span.yaml, description: 'For rows of a sheet that have none, such as "2 days".'}
    sheet: {type: string, description: Which of a workbook's.}
    date_order:
      type: string
      x-go-name: DateOrder
      description: For dates such as 03/04/2027.
      enum: [dmy, mdy]
    resource_separator:
      type: string
      description: '";" keeps "Smith, John" one person.'
      pattern: "^[,;]$"
    project: {type: string, description: The one project to take from a Primavera file. All by default.}
    detail: {$ref: ../schemas/detail.yaml}
output: {$ref: ../schemas/result.yaml}
examples:
  - description: A task list from a spreadsheet.
    input:
      schedule_name: shed
      start_date: "2027-03-01"
      calendar: {holidays: ["2027-03-08"]}
      content: |
        ID,Task,Duration,Predecessors,Resources
        1,Pour the slab,2 days,,Ann
        2,Build the frame,1 week,1FS+3d,Ann
        3,Paint,4h,2,Bo
