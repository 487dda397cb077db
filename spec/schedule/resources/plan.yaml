name: plan
title: Stored plan
description: The latest plan of that name, a page at a time. With version, an earlier one.
uri: schedule://{schedule_name}{?page,version}
parameters:
  schedule_name: {$ref: ../schemas/schedule-name.yaml}
  page: {type: integer, minimum: 1}
  version: {type: integer, minimum: 1}
complete: [schedule_name]
state: schedule/{schedule_name}
output: {$ref: ../schemas/plan-page.yaml}
