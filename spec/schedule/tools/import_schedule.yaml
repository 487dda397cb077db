name: import_schedule
title: Import a schedule
description: >-
  Reads a plan from MS Project XML, Primavera XER, CSV or PSPLIB, then schedules and stores it, answering as
  schedule_activities does. Give the file's text as content, or its path. Rows keep the file's ids. MS Project and
  Primavera files get the dates that their own tool computes, and are not levelled unless level_resources is true.
  A CSV needs a header with a task column and Duration (or Start and Finish), and may have Predecessors (3, 4FS+2d)
  and Resources; start_date and calendar give it dates and holidays. Whatever could not be honoured is listed in analysis.warnings.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
state: schedule/{schedule_name}
heavy: true
overflow: Leave out detail, and read the stored plan a page at a time from schedule://{schedule_name}.
input:
  type: object
  additionalProperties: false
  properties:
    content: {type: string, description: The file's text. Give this or path.}
    path: {type: string, description: A file on the server's machine. Works on stdio and the command line only.}
    format:
      type: string
      x-go-name: ImportFormat
      description: Told from the content by default. mspdi (or xml) is MS Project XML; psplib covers sm, mm, sch, rcp and rcmp.
      enum: [mspdi, xml, xer, csv, psplib, sm, mm, sch, rcp, rcmp]
    schedule_name: {$ref: ../schemas/schedule-name.yaml, description: "The name to store the plan under. By default the file's name, or the title in it."}
    level_resources: {type: boolean, description: "By default false for MS Project and Primavera, and true for CSV and PSPLIB."}
    start_date: {type: string, description: "An ISO 8601 date, to give dates to a file that has none."}
    calendar:
      $ref: ../schemas/calendar.yaml
      x-advertise:
        type: object
        description: 'For a file without calendars: {working_days: ["mon"], hours: [["09:00","17:00"]], holidays: [date or {from, to}], ics: iCalendar text of time off}'
    time_zone: {type: string, description: "An IANA name such as Europe/Berlin, for a file that names none."}
    date_order:
      type: string
      x-go-name: DateOrder
      description: Whether the day or the month comes first in CSV dates such as 03/04/2027.
      enum: [dmy, mdy]
    project: {type: string, description: The short name of the one project to take from an XER file. All by default.}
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
