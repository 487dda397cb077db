name: replan_schedule
title: Replan a schedule
description: >-
  Brings a stored plan up to date with progress, leave and edits. Actual dates stay fixed, nothing else starts before now,
  another method is tried where a step failed (work without methods is done again), and as little as possible moves.
  Work only moves later, unless a deadline or due date gains otherwise or compact is set. Earlier progress is remembered,
  started work goes on as planned, and work never reported counts as not begun. analysis has the slip of the finish, the
  margin to the deadline, each change with its cause, and the changes grouped in causes. If a deadline is missed, the best
  plan comes back with analysis.lateness. Times are numbers of time units or, if the plan has a start_date, dates.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
state: schedule/{schedule_name}
heavy: true
overflow: Leave out detail, and read the stored plan a page at a time from schedule://{schedule_name}.
input:
  type: object
  additionalProperties: false
  required: [schedule_name, now]
  properties:
    schedule_name: {$ref: ../schemas/schedule-name.yaml}
    now: {$ref: ../schemas/moment.yaml}
    progress:
      type: array
      description: What has happened since the last call.
      items: {$ref: ../schemas/report.yaml}
    add:
      type: array
      items: {$ref: ../schemas/activity.yaml}
      x-advertise: {type: array, items: {type: object}, description: "New activities, as in schedule_activities."}
    summaries:
      type: array
      items: {$ref: ../schemas/summary.yaml}
      x-advertise: {type: array, items: {type: object}, description: "New summaries, as in schedule_activities."}
    remove:
      type: array
      description: Ids of work not yet begun, or of emptied summaries. What followed it then follows its predecessors.
      items: {type: string}
    update:
      type: array
      items: {$ref: ../schemas/activity.yaml}
      x-advertise:
        type: array
        items: {type: object}
        description: >-
          An activity's or summary's id and the fields to replace, as {"id": "cabinets", "release": 12}. For started work,
          resources, skills or any_of hand the rest to others, and interruptible lets it pause for urgent work.
    resources:
      $ref: ../schemas/resources.yaml
      x-advertise: {type: object, description: 'New or changed resources. Leave adds to what is stored: {"ann": {"calendar": {"holidays": [date or {from, to}]}}}; remove_holidays takes it back.'}
    constraints:
      $ref: ../schemas/constraints.yaml
      x-advertise: {type: object, description: "The constraints to replace, as in schedule_activities. calendar adds days off as for resources. state gives fluents as they are now."}
    compact: {type: boolean, description: "Also move work earlier to end as soon as possible, instead of moving as little as possible."}
    dry_run: {type: boolean, description: Return the new plan without storing it.}
    detail: {$ref: ../schemas/detail.yaml}
    requestId: {type: string, minLength: 1, maxLength: 200, description: A repeat with the same id returns the first result.}
output: {$ref: ../schemas/result.yaml}
examples:
  - description: The design took a day longer, and the backend cannot start until day 9.
    input:
      schedule_name: website
      now: 6
      progress: [{id: design, status: done, actual_start: 0, actual_end: 6}]
      update: [{id: backend, release: 9}]
