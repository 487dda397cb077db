type: object
additionalProperties: false
required: [schedule_name, method, activities_analyzed, dependencies_found, resource_conflicts, circular_dependencies,
  critical_path_length, hybrid_planner_used, makespan, lower_bound, optimal, infeasible, critical_path, cycles, conflicts,
  utilization, suggestions, warnings]
properties:
  schedule_name: {type: string}
  version: {type: integer, description: The stored version that this is.}
  displaced_version: {type: integer, description: "The version of another plan that had this name, which manage_schedule's revert brings back."}
  method: {type: string, description: How the plan was found.}
  activities_analyzed: {type: integer}
  dependencies_found: {type: integer}
  resource_conflicts: {type: integer, description: The overloads before levelling.}
  circular_dependencies: {type: integer}
  critical_path_length: {type: number, description: "In time units, with resources ignored."}
  hybrid_planner_used: {type: boolean}
  empty_plan_reason: {type: string}
  makespan: {type: number, description: When the last activity ends.}
  start_date: {type: string}
  end_date: {type: string}
  lower_bound: {type: number, description: No plan ends sooner.}
  optimal: {type: boolean, description: True only when proved.}
  infeasible: {type: boolean, description: True only when it is proved that no plan exists.}
  critical_path:
    type: array
    description: A chain of critical activities that leads to the end, in order.
    items: {type: string}
  cycles:
    type: array
    items: {type: array, items: {type: string}}
  at_fault:
    type: array
    description: The activities that an error names.
    items: {type: string}
  conflicts:
    type: array
    description: The overloads before levelling.
    items: {$ref: conflict.yaml}
  utilization:
    type: object
    description: For each resource, the share of its capacity in its own working time that the plan uses, from 0 to 1.
    additionalProperties: {type: number}
  projects:
    type: object
    additionalProperties: {$ref: project-outcome.yaml}
  phases:
    type: array
    items: {$ref: phase.yaml}
  weighted_lateness: {type: number}
  missed_due_dates:
    type: array
    description: The activities that end after their `due`.
    items: {$ref: missed-deadline.yaml}
  cost: {type: number}
  setup_time: {type: number, description: All the changeovers together.}
  peak_load: {type: number, description: "With that objective, the sum of each resource's greatest load."}
  percent_complete: {type: number, description: "Of the whole plan, weighted by duration."}
  risk: {$ref: risk.yaml}
  lateness: {type: number, description: "After replanning, by how much the worst missed deadline is missed."}
  lateness_proved: {type: boolean, description: "With lateness, whether it is proved that no plan keeps every deadline."}
  missed_deadlines:
    type: array
    items: {$ref: missed-deadline.yaml}
  old_makespan: {type: number, description: "After replanning, when the plan before ended."}
  old_end_date: {type: string}
  slip: {type: number, description: "After replanning, how much later the plan ends, in time units."}
  margin: {type: number, description: The time left before the tightest deadline; negative if it is missed.}
  causes:
    type: array
    description: After replanning, the changes grouped by their root, the greatest first.
    items: {$ref: root-cause.yaml}
  changes:
    type: array
    description: After replanning, what differs from the plan before.
    items: {$ref: change.yaml}
  suggestions: {type: array, items: {type: string}}
  warnings: {type: array, items: {type: string}}
  trace: {type: array, items: {type: string}, description: "With constraints.trace, what each part of the planner did."}
  truncated: {$ref: truncation.yaml}
x-advertise:
  type: object
  properties:
    makespan: {type: number}
    lower_bound: {type: number}
    optimal: {type: boolean}
    infeasible: {type: boolean}
    critical_path_length: {type: number}
    critical_path: {type: array, items: {type: string}}
    cycles: {type: array, items: {type: array, items: {type: string}}}
    conflicts: {type: array, items: {type: object}}
    utilization: {type: object}
    changes: {type: array, items: {type: object}}
    suggestions: {type: array, items: {type: string}}
    warnings: {type: array, items: {type: string}}
