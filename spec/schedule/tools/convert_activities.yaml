name: convert_activities
title: Convert activities
description: >-
  Validates a schedule_activities request and turns it into the planner's own input (domain, initial state, goals and
  options), without planning or storing anything. Pass the problem to run_planner. It is never cut, so the answer is
  about as big as the request, and may be over 40 KB; for a big project call schedule_activities, which does both.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
overflow: Call schedule_activities, which converts and plans in one step.
input:
  $ref: ../schemas/request.yaml
  x-advertise:
    type: object
    required: [schedule_name, activities]
    properties:
      schedule_name: {type: string, description: The name that run_planner stores the plan under.}
      activities: {type: array, items: {type: object}, description: "As in schedule_activities: [{id, duration, dependencies, resources}]."}
      resources: {type: object, description: As in schedule_activities.}
      summaries: {type: array, items: {type: object}, description: As in schedule_activities.}
      constraints: {type: object, description: As in schedule_activities.}
      domain: {type: object, description: As in schedule_activities.}
      detail: {type: string, enum: [summary, full], description: How much of the plan run_planner returns. The problem always comes whole.}
output:
  type: object
  additionalProperties: false
  required: [status, reason, problem, analysis]
  properties:
    status: {$ref: ../schemas/status.yaml}
    reason: {type: string}
    problem: {$ref: ../schemas/problem.yaml}
    analysis:
      type: object
      x-go-name: Conversion
      additionalProperties: false
      required: [activities_analyzed, dependencies_found, warnings]
      properties:
        activities_analyzed: {type: integer}
        dependencies_found: {type: integer}
        warnings: {type: array, items: {type: string}}
      x-advertise:
        type: object
        properties:
          warnings: {type: array, items: {type: string}}
examples:
  - input:
      schedule_name: website
      activities:
        - {id: design, duration: 5, required_resources: [designer]}
        - {id: build, duration: P10D, dependencies: [design]}
      resources:
        designer: {capacity: 1}
