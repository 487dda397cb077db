name: run_planner
title: Run the planner
description: Solves and stores a problem from convert_activities. The two together are schedule_activities, and the result is the same.
annotations: {readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false}
state: schedule/{problem.schedule_name}
heavy: true
overflow: Leave out detail, and read the stored plan a page at a time from schedule://{schedule_name}.
input:
  type: object
  additionalProperties: false
  required: [problem]
  properties:
    problem: {$ref: ../schemas/problem.yaml}
output: {$ref: ../schemas/result.yaml}
examples:
  - input:
      problem:
        schedule_name: website
        domain:
          activities:
            - {id: design, duration: 5}
            - {id: build, duration: 10, dependencies: [design]}
        initial_state: {}
        goals: {complete: [build]}
        options: {}
