name: schedule_activities
title: Schedule activities
description: >-
  Plans a project in under 2 s: a start and end for every activity that respects dependencies, capacities, skills,
  calendars and deadlines, and ends as early as the search can find. The analysis gives the critical path, a lower
  bound, whether the plan is proved optimal, its cost, the resource conflicts that were resolved and what would improve it.
  If no plan exists, status is "error" and reason names the activities and constraints at fault.
  The plan is stored under schedule_name, displacing one of that name (manage_schedule reverts that), for
  replan_schedule, query_schedule, export_schedule and render_schedule.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
view: ui://tenon/schedule
state: schedule/{schedule_name}
heavy: true
overflow: Leave out detail, and read the stored plan a page at a time from schedule://{schedule_name}.
lint:
  ignore:
    schema-size: A model needs every key to state a plan in one call. The codex profile shortens it.
input: {$ref: ../schemas/request.yaml}
output: {$ref: ../schemas/result.yaml}
examples:
  - description: Two pieces of work that share one developer.
    input:
      schedule_name: website
      activities:
        - {id: design, duration: 5}
        - {id: frontend, duration: 10, dependencies: [design], resources: {developers: 1}}
        - {id: backend, duration: 4, dependencies: [design], resources: {developers: 1}}
        - {id: launch, duration: 1, dependencies: [frontend, {id: backend, lag: 2}]}
      resources:
        developers: {capacity: 1}
  - description: Dates, and a choice of methods under a deadline.
    input:
      schedule_name: kitchen
      activities:
        - {id: strip, duration: 2, effects: {bare: true}}
        - id: cabinets
          methods:
            - name: build
              steps: [{id: make, duration: 15}, {id: hang, duration: 2, requires: {bare: true}}]
            - name: buy
              steps: [{id: deliver, duration: 5}, {id: assemble, duration: 3, requires: {bare: true}}]
      constraints: {start_date: "2027-03-01", deadline: "2027-03-12", state: {bare: false}}
