name: chart
title: What the Gantt page shows
description: A plan's bars and loads, which the Gantt page reads through its client. For a model, query_schedule is the way.
uri: ui://tenon/schedule/{schedule_name}{?offset,why,time}
mimeType: application/json
parameters:
  schedule_name: {$ref: ../schemas/schedule-name.yaml}
  offset: {type: integer, minimum: 0, maximum: 1000000, description: "The rows to skip. Without it there are no rows, which is cheap."}
  why: {type: string, description: The id of an activity whose date is to be explained.}
  time: {type: integer, description: It only keeps a client from answering out of its cache.}
state: schedule/{schedule_name}
output: {$ref: ../schemas/chart.yaml}
