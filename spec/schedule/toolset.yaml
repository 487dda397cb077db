title: Schedule
description: Plans projects under dependencies, resources and calendars, and follows them as they run.
instructions: >-
  schedule_activities plans a project and stores the plan under its name; replan_schedule follows what then happens.
  manage_schedule agrees a baseline, and query_schedule says what slipped since, and why.
  schedule-guide://manual explains methods, fluents and domains.
state: none
failure: {$ref: schemas/failure.yaml}
warnings: /analysis/warnings
limits:
  - {name: activities, value: 200000, description: "Activities in one plan, steps included."}
  - {name: links, value: 2000000, description: Dependencies in one plan.}
  - {name: resources, value: 1000, description: Resources in one request.}
  - {name: modes, value: 1000, description: "Modes of one activity, or make-ups of the crew that shares its effort."}
  - {name: demands, value: 1000000, description: "Demands in one plan: each mode of each activity and step, and each resource that it uses."}
  - {name: text-bytes, value: 67108864, description: "Bytes of ids and names in a plan, or of text in an imported file, counted wherever they are repeated."}
  - {name: recursion, value: 2000, description: Levels of tasks within tasks.}
  - {name: summary-levels, value: 100, description: Levels of summaries within summaries.}
  - {name: argument-bytes, value: 1000, description: Bytes of an argument of a domain's task or action.}
  - {name: variables, value: 1000, description: "Mentions of variables in one action, one method's requires or one step."}
  - {name: expansion, value: 50000, description: Tasks and actions that a domain supplies to one plan.}
  - {name: planning-steps, value: 2000000, description: Steps of the search for methods and for an order that the fluents allow.}
  - {name: result-bytes, value: 40000, description: "Bytes of a plan, unless `detail` is `full`, and of one page of a stored plan."}
  - {name: import-bytes, value: 134217728, description: Bytes of a file that is imported by its path.}
  - {name: export-bytes, value: 268435456, description: Bytes of a file that is exported to a path.}
  - {name: export-content-bytes, value: 33554432, description: Bytes of a file that is exported as `content`.}
  - {name: chart-rows, value: 5000, description: Rows of an exported SVG chart.}
  - {name: calendars, value: 5000, description: "Different calendars in one plan, counting each combination of an activity's and its resources'."}
