name: query_schedule
title: Query stored plans
description: >-
  Reads stored plans. With no schedule_name, lists them. With one, gives its rows, filtered and in pages, and its phases;
  or with load, a resource's work by week; with why, the chain that drives one activity's date; with compare_to, the
  slip of the finish, each variance with its cause, and earned value; with history, its versions.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
state: schedule/{schedule_name}
input:
  type: object
  additionalProperties: false
  properties:
    schedule_name: {$ref: ../schemas/schedule-name.yaml}
    version: {type: integer, minimum: 1, description: The latest by default.}
    ids: {type: array, items: {type: string}, description: Only these rows.}
    resource: {type: string, description: Only rows that use it.}
    phase: {type: string, description: Only rows under this summary.}
    from: {$ref: ../schemas/moment.yaml, description: Only work from then on; a number or a date.}
    to: {$ref: ../schemas/moment.yaml, description: Only work up to then.}
    status: {type: string, x-go-name: StatusFilter, description: Only rows in this state., enum: [not_started, started, done]}
    critical: {type: boolean, description: "Only critical rows, or if false only others."}
    late: {type: boolean, description: "Only rows that end after their deadline, due date or baseline."}
    fields: {type: array, items: {type: string}, description: "The fields of each row, beside id. All by default."}
    offset: {type: integer, minimum: 0, default: 0, description: "Entries to skip: the last answer's next_offset."}
    limit: {type: integer, minimum: 1, description: The most entries. By default as many as fit 40 KB.}
    load: {type: string, description: 'A resource, or "*" for all.'}
    why: {type: string, description: An activity's id.}
    compare_to:
      x-go-name: CompareTo
      description: '"baseline", a version, or the name of another plan. Filters apply to the variances.'
      anyOf:
        - {type: string, minLength: 1}
        - {type: integer, minimum: 1}
    history: {type: boolean, description: List the plan's versions.}
output:
  type: object
  additionalProperties: false
  required: [status, total]
  properties:
    status: {$ref: ../schemas/status.yaml}
    schedule_name: {type: string}
    version: {type: integer}
    baseline_version: {type: integer}
    now: {$ref: ../schemas/moment.yaml, description: The time up to which progress is known.}
    makespan: {type: number}
    end_date: {type: string}
    percent_complete: {type: number}
    compared_to: {type: string, description: The version that the variances count from.}
    old_makespan: {type: number}
    old_end_date: {type: string}
    slip: {type: number, description: "How much later the plan ends, in time units."}
    margin: {type: number, description: The time left before the tightest deadline; negative if it is missed.}
    earned_value: {$ref: ../schemas/earned-value.yaml}
    causes:
      type: array
      items: {$ref: ../schemas/root-cause.yaml}
      x-advertise: {type: array, items: {type: object}}
    total: {type: integer, description: "The length of the whole list that was asked for: plans, versions, schedule, load, chain or variances."}
    next_offset: {type: integer, description: Present if there is more of it.}
    warnings: {type: array, items: {type: string}}
    plans:
      type: array
      items: {$ref: ../schemas/plan-info.yaml}
    deleted: {type: array, items: {type: string}, description: The names of deleted plans that revert can bring back.}
    versions:
      type: array
      description: The latest first.
      items: {$ref: ../schemas/plan-info.yaml}
    phases:
      type: array
      description: On the first page of rows.
      items: {$ref: ../schemas/phase.yaml}
      x-advertise: {type: array, items: {type: object}}
    schedule:
      type: array
      description: The rows, with the fields that were asked for.
      items: {type: object, x-go-type: json.RawMessage}
    load:
      type: array
      items: {$ref: ../schemas/week-load.yaml}
      x-advertise: {type: array, items: {type: object}}
    chain:
      type: array
      description: The activity, then what it waits for, and so on back.
      items: {$ref: ../schemas/driver.yaml}
      x-advertise: {type: array, items: {type: object}}
    variances:
      type: array
      items: {$ref: ../schemas/change.yaml}
      x-advertise: {type: array, items: {type: object}}
examples:
  - description: List the stored plans.
    input: {}
  - description: What one resource does, with few fields.
    input: {schedule_name: website, resource: developers, fields: [start, end]}
  - description: Why the launch is where it is.
    input: {schedule_name: website, why: launch}
