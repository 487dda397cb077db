name: render_schedule
title: Draw a schedule
description: >-
  Draws a stored plan as a Gantt chart in PNG: the critical path in red, dependencies, progress, the baseline, days off
  and each resource's load. A long plan is drawn some rows at a time.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
view: ui://tenon/schedule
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
