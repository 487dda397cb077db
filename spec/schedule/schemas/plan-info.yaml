type: object
description: One stored version of a plan, in brief.
additionalProperties: false
required: [schedule_name, version, activities, makespan]
properties:
  schedule_name: {type: string}
  version: {type: integer}
  activities: {type: integer}
  makespan: {type: number}
  start_date: {type: string}
  end_date: {type: string}
  percent_complete: {type: number}
  cost: {type: number}
  now: {$ref: moment.yaml, description: The time up to which progress is known.}
  baseline_version: {type: integer}
  deleted: {type: boolean, description: "The plan was deleted, and manage_schedule's revert brings it back."}
  made_by: {type: string, description: "What made this version: plan, replan, baseline (of an imported file), copy or revert."}
  stored_at: {type: string}
  user: {type: string, description: "Who made it, where callers sign in."}
x-advertise: {type: object}
