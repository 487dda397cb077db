name: render_schedule
title: Draw a schedule
description: >-
  Draws the latest stored plan of that name as a Gantt chart in PNG, with the critical path in red, dependencies as
  arrows, days off shaded and each resource's load under it. A long plan is drawn some rows at a time.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
state: schedule/{schedule_name}
input:
  type: object
  additionalProperties: false
  required: [schedule_name]
  properties:
    schedule_name: {$ref: ../schemas/schedule-name.yaml}
    offset: {type: integer, minimum: 0, maximum: 1000000, default: 0, description: "The rows to skip, summaries included."}
    limit: {type: integer, minimum: 1, maximum: 400, default: 150, description: The most rows to draw.}
examples:
  - input: {schedule_name: website}
