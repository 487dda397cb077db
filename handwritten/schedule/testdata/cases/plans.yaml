an empty list is a success:
  - in: {activities: []}
    times: {}
    says: [Empty plan successfully generated - valid solution for empty todo list]
    analysis:
      method: Critical Path Method (CPM)
      activities_analyzed: 0
      dependencies_found: 0
      resource_conflicts: 0
      circular_dependencies: 0
      critical_path_length: 0
      hybrid_planner_used: true
      empty_plan_reason: Empty todo list results in empty plan (valid solution)
a chain adds up:
  - in:
      activities:
        - {id: a, duration: 5}
        - {id: b, duration: 10, dependencies: [a]}
        - {id: c, duration: 3, dependencies: [b]}
        - {id: d, name: Launch, duration: 1, dependencies: [c]}
      resources: {developers: {capacity: 2}}
    times: {a: [0, 5], b: [5, 15], c: [15, 18], d: [18, 19]}
    rows: {a: {name: a}, d: {name: Launch, critical: true}}
    analysis: {makespan: 19, critical_path_length: 19, lower_bound: 19, optimal: true, critical_path: [a, b, c, d], dependencies_found: 3}
    says: ["`developers` is declared but no activity uses it"]
fractions add exactly:
  - in: {activities: [{id: a, duration: 0.1}, {id: b, duration: 0.2, dependencies: [a]}], constraints: {deadline: 0.3}}
    times: {a: [0, 0.1], b: [0.1, 0.3]}
thirds add up to one:
  - in:
      activities:
        - {id: a, duration: 0.3333333333333333}
        - {id: b, duration: PT8H, dependencies: [a]}
        - {id: c, duration: PT480M, dependencies: [b]}
    analysis: {makespan: 1, warnings: []}
fractions as a spreadsheet saves them:
  - in:
      activities:
        - {id: a, duration: 0.0833333333333333}
        - {id: b, duration: 0.0833333333333333, dependencies: [a]}
        - {id: c, duration: 2.83333333333333, dependencies: [b]}
    analysis: {makespan: 3, warnings: []}
ISO durations follow the time unit:
  - in: {activities: [{id: a, duration: PT2H30M}, {id: b, duration: "30", dependencies: [{id: a, lag: -PT1H}]}, {id: c, duration: P1D}], constraints: {time_unit: minute}}
    times: {a: [0, 150], b: [90, 120], c: [0, 1440]}
huge durations cost nothing:
  - in:
      activities: [{id: a, duration: 4000000000000, resources: [r]}, {id: b, duration: 3000000000001, resources: [r]}]
      resources: {r: 1}
    analysis: {makespan: 7000000000001, optimal: true}
a far deadline does not coarsen the times:
  - in: {activities: [{id: a, duration: 0.25}], constraints: {deadline: 1.0e+30}}
    times: {a: [0, 0.25]}
floats:
  - in:
      activities:
        - {id: long, duration: 10}
        - {id: x, duration: 2}
        - {id: y, duration: 3, dependencies: [x]}
        - {id: end, duration: 0, dependencies: [long, y]}
    rows:
      x: {total_float: 5, free_float: 0, critical: false}
      y: {total_float: 5, free_float: 5}
    analysis: {critical_path: [long, end]}
floats respect the resources:
  - in:
      activities:
        - {id: long, duration: 10}
        - {id: x, duration: 2, resources: [r], deadline: 5}
        - {id: y, duration: 6, resources: [r]}
      resources: {r: 1}
    rows: {x: {total_float: 2, free_float: 0}, y: {start: 2, total_float: 2}}
a resource passes along a chain before it binds a bystander:
  - in:
      activities:
        - {id: a, duration: 5, resources: [r]}
        - {id: gap, duration: 1, dependencies: [a]}
        - {id: b, duration: 4, resources: [r], dependencies: [gap]}
        - {id: c, duration: 1, resources: [r]}
      resources: {r: 2}
    rows: {c: {total_float: 9}}
every link type:
  - in:
      activities:
        - {id: a, duration: 10}
        - {id: b, duration: 10, dependencies: [{id: a, lag: -5}]}
        - {id: c, duration: 10, dependencies: [{id: b, type: FF}]}
        - {id: d, duration: 1, dependencies: [{id: b, type: SS, lag: 2}]}
        - {id: e, duration: 2, dependencies: [{id: b, type: SF}]}
    times: {a: [0, 10], b: [5, 15], c: [5, 15], d: [7, 8], e: [3, 5]}
a maximum lag pulls a predecessor later:
  - in: {activities: [{id: mix, duration: 1}, {id: pour, duration: 2, release: 6, dependencies: [{id: mix, max_lag: 1}]}]}
    times: {mix: [4, 5], pour: [6, 8]}
a loop with a negative lag is legal:
  - in:
      activities:
        - {id: a, duration: 2, dependencies: [{id: b, type: SS, lag: -5}]}
        - {id: b, duration: 2, dependencies: [a]}
    times: {a: [0, 2], b: [2, 4]}
among maximum lags, links both ways start together:
  - in:
      activities:
        - {id: a, duration: 2, dependencies: [{id: b, type: SS}]}
        - {id: b, duration: 3, release: 1, dependencies: [{id: a, type: SS}]}
        - {id: c, duration: 1, dependencies: [{id: a, max_lag: 2}]}
    times: {a: [1, 3], b: [1, 4], c: [3, 4]}
a suggestion names the amount that buys a quicker mode:
  - in:
      activities: [{id: a, modes: [{duration: 2, resources: {cash: 1000}}, {duration: 6, resources: {cash: 200}}]}]
      resources: {cash: {capacity: 500, renewable: false}}
    says: ["500 more of `cash` finishes 4 days sooner"]
a weight without a due date:
  - in: {activities: [{id: a, duration: 1, project: p}], constraints: {projects: {p: {weight: 5}}}}
    says: [its weight has no effect]
levelling, its conflicts and what would help:
  - in:
      activities:
        - {id: front, duration: 10, resources: {developers: 1}}
        - {id: back, duration: 4, required_resources: [developers]}
      resources: {developers: {capacity: 1}}
    analysis:
      makespan: 14
      critical_path_length: 10
      resource_conflicts: 1
      conflicts: [{resource: developers, start: 0, end: 4, demand: 2, capacity: 1, activities: [front, back]}]
      utilization: {developers: 1}
    says: [one more of `developers` finishes 4 days sooner]
where one more is no use, enough is tried:
  - in:
      activities: [{id: a, duration: 3, resources: {r: 3}}, {id: b, duration: 3, resources: {r: 3}}]
      resources: {r: 3}
    says: [3 more of `r` finishes 3 days sooner]
levelling can be turned off:
  - in:
      activities: [{id: a, duration: 3, resources: {r: 2}}, {id: b, duration: 3, resources: [r]}]
      resources: {r: 1}
      constraints: {level_resources: false}
    times: {a: [0, 3], b: [0, 3]}
    rows: {a: {resources: {r: 2}}}
    analysis: {resource_conflicts: 1, utilization: {r: 3}}
half a resource:
  - in:
      activities: [{id: a, duration: 2, resources: {r: 0.5}}, {id: b, duration: 2, resources: {r: 0.5}}, {id: c, duration: 2, resources: {r: 0.1}}]
      resources: {r: {capacity: 1}}
    analysis: {makespan: 4}
modes under a budget:
  - in:
      activities:
        - {id: a, modes: [{duration: 9}, {duration: 2, resources: {cash: 5}}]}
        - {id: b, dependencies: [a], modes: [{duration: 4}, {duration: 2, resources: {cash: 5}}]}
      resources: {cash: {capacity: 9, renewable: false}}
    rows: {a: {mode: 1, resources: {cash: 5}}, b: {mode: 0}}
    analysis: {makespan: 6, critical_path_length: 4}
    says: [one more of `cash` finishes 2 days sooner]
any of several people:
  - in:
      activities: [{id: a, duration: 4, resources: [ann]}, {id: b, duration: 4, any_of: [ann, bob]}]
      resources: {ann: {}, bob: {}}
    rows: {b: {start: 0, assigned: bob, resources: {bob: 1}, mode: null}}
projects share a resource by weight:
  - in:
      activities:
        - {id: a, duration: 4, resources: [crane], project: cheap}
        - {id: b, duration: 5, resources: [crane], project: dear}
      resources: {crane: 1}
      constraints: {projects: {cheap: {due: 4, weight: 0.5}, dear: {release: 1, due: 6, weight: 10}}}
    times: {a: [6, 10], b: [1, 6]}
    analysis: {projects: {cheap: {finish: 10, lateness: 6}, dear: {finish: 6, lateness: 0}}, weighted_lateness: 3}
dates skip the weekend:
  - in:
      activities: [{id: a, duration: 5}, {id: b, duration: 1, dependencies: [a], deadline: "2027-03-08"}]
      constraints: {start_date: "2027-03-01"}
    times: {a: [0, 5], b: [5, 6]}
    rows:
      a: {start_date: "2027-03-01T09:00:00", end_date: "2027-03-05T17:00:00"}
      b: {start_date: "2027-03-08T09:00:00"}
a resource's calendar holds its work up:
  - in:
      activities: [{id: a, duration: 2, resources: [ann]}, {id: cure, duration: 2, elapsed: true, dependencies: [a]}]
      resources: {ann: {calendar: {holidays: ["2027-03-02"]}}}
      constraints: {start_date: "2027-03-01"}
    rows: {a: {duration: 2, end_date: "2027-03-03T17:00:00"}, cure: {duration: 2, end_date: "2027-03-05T17:00:00"}}
a certain estimate has no spread:
  - in:
      activities: [{id: a, estimate: {optimistic: 5, most_likely: 5, pessimistic: 5}}]
      constraints: {start_date: "2027-03-01"}
    analysis: {risk: {p50: 5, p95: 5, p80_date: "2027-03-05T17:00:00"}}
unknown keys are warnings:
  - in:
      activities: [{id: a, duration: 1, priority: 3, description: x, type: task, required_capabilities: [], cost: 1, note: x, status: x, tags: []}]
      resources: {r: {capacity: 1, type: human, current_usage: 0}}
      constraints: {max_duration: 5, verbose: 1, simulation_mode: true, calendar: {}}
      entities: []
    says: [required_capabilities, current_usage, max_duration, entities, no effect without constraints.start_date]
the trace has every part:
  - in: {activities: [{id: a, duration: 1}], constraints: {trace: true}}
    says: ["domain: ", "state: ", "planning: ", "temporal: ", "execution: "]
goals bring in what they depend on:
  - tool: run_planner
    in:
      problem:
        schedule_name: some
        domain: {activities: [{id: a, duration: 1}, {id: b, duration: 2, dependencies: [a]}, {id: c, duration: 9}]}
        initial_state: {}
        goals: {complete: [b]}
        options: {}
    times: {a: [0, 1], b: [1, 3]}
    says: ['"c" is not planned']
blanks are nothing:
  - in:
      activities: [{id: a, duration: "", release: "", modes: [{duration: 2}]}, {id: b, duration: 1, dependencies: [{id: a, lag: "", max_lag: ""}]}]
      constraints: {start_date: "", time_zone: "", deadline: ""}
    times: {a: [0, 2], b: [2, 3]}
a milestone keeps a deadline that has its own number:
  - in:
      activities: [{id: go, duration: 0, deadline: 0}, {id: gate, duration: 0, release: 5, deadline: 5}]
      constraints: {start_date: "2027-03-01"}
    times: {go: [0, 0], gate: [5, 5]}
