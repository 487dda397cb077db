name: manage_schedule
title: Manage a stored plan
description: >-
  set_baseline marks the latest version (or version) as the agreed one, for query_schedule's compare_to. copy makes a
  what-if under new_name. rename moves all versions to new_name. revert undoes the last replan, displacement or delete,
  or goes back to version. delete hides a plan until revert, unless purge is true.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
state: schedule/{schedule_name}
input:
  type: object
  additionalProperties: false
  required: [schedule_name, action]
  properties:
    schedule_name: {$ref: ../schemas/schedule-name.yaml}
    action:
      type: string
      x-go-name: ManageAction
      description: What to do.
      enum: [set_baseline, copy, rename, revert, delete]
    new_name: {$ref: ../schemas/schedule-name.yaml, description: "For copy and rename: a name that is not in use."}
    version: {type: integer, minimum: 1, description: "For set_baseline, copy and revert."}
    purge: {type: boolean, default: false, description: "For delete: erase every version for good."}
    requestId: {type: string, minLength: 1, maxLength: 200, x-blank: drop, description: A repeat with the same id returns the first result.}
output:
  type: object
  additionalProperties: false
  required: [status, reason, schedule_name]
  properties:
    status: {$ref: ../schemas/status.yaml}
    reason: {type: string, description: "What was done, and how to take it back."}
    schedule_name: {type: string, description: The name of the plan that results.}
    plan: {$ref: ../schemas/plan-info.yaml}
examples:
  - description: Agree the plan as it stands.
    input: {schedule_name: website, action: set_baseline}
