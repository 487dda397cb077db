a delay moves only what it must:
  - in:
      activities:
        - {id: a, duration: 5}
        - {id: b, duration: 3, dependencies: [a]}
        - {id: c, duration: 2, release: 9}
        - {id: d, duration: 1, dependencies: [b]}
  - in: {now: 2, progress: [{id: a, status: started}]}
    analysis: {changes: [], lateness: 0}
  - in: {now: 6, dry_run: true, progress: [{id: a, status: started, remaining: 20}]}
    rows: {b: {start: 26}}
    says: [dry run]
  - in: {now: 6.5, progress: [{id: a, status: done, actual_end: 6.5}]}
    times: {a: [0, 6.5], b: [6.5, 9.5], c: [9, 11], d: [9.5, 10.5]}
    analysis: {changes: [{id: a, change: resized}, {id: b, change: moved, old_start: 5, new_start: 6.5}, {id: d, change: moved}]}
  - in: {now: 8}
    times: {a: [0, 6.5], b: [8, 11], c: [9, 11], d: [11, 12]}
    rows: {a: {status: done, critical: false}, b: {status: null, critical: true}}
an early finish moves nothing unless asked:
  - in: {activities: [{id: a, duration: 5}, {id: b, duration: 3, dependencies: [a]}]}
  - in: {now: 3, progress: [{id: a, status: done}]}
    times: {a: [0, 3], b: [5, 8]}
    analysis: {optimal: false}
    says: ["compact: true moves more work, and finishes 2 days sooner"]
  - in: {now: 3, compact: true}
    times: {a: [0, 3], b: [3, 6]}
the past may break links and capacities:
  - in:
      activities:
        - {id: a, duration: 4, resources: [r]}
        - {id: b, duration: 4, resources: [r], dependencies: [a]}
        - {id: c, duration: 1, resources: [r], dependencies: [a]}
      resources: {r: 1}
  - in: {now: 2, progress: [{id: a, status: started, actual_start: 0}, {id: b, status: started, actual_start: 1}]}
    rows: {a: {start: 0, end: 4}, b: {start: 1, end: 5, resources: {r: 1}}}
  - in: {now: 2, compact: true}
    rows: {c: {start: 5}}
a failed step tries another method, and what was done stays:
  - in:
      activities:
        - id: x
          methods:
            - {name: repair, steps: [{id: open, duration: 1}, {id: mend, duration: 2}, {id: shut, duration: 1}]}
            - {name: replace, steps: [{id: fit, duration: 4}]}
        - {id: after, duration: 1, dependencies: [x]}
  - in: {now: 2, progress: [{id: open, status: done}, {id: mend, status: failed}]}
    times: {x: [0, 6], open: [0, 1], fit: [2, 6], after: [6, 7]}
    rows: {x: {method: replace, status: started}, open: {parent: x, status: done}}
  - in: {now: 2}
    analysis: {changes: []}
  - in: {now: 3, progress: [{id: fit, status: failed}]}
    fails: ['"x"', each of its methods has failed]
a failed activity is done again:
  - in: {activities: [{id: a, duration: 3}, {id: b, duration: 1, dependencies: [a]}]}
  - in: {now: 1, progress: [{id: a, status: started}]}
  - in: {now: 2, progress: [{id: a, status: failed}]}
    times: {a: [2, 5], b: [5, 6]}
    says: [done again]
what was done sets the fluents once:
  - in:
      activities:
        - {id: a, duration: 2, requires: {cash: {min: 5}}, effects: {cash: {add: -5}}}
        - {id: b, duration: 2, dependencies: [a], requires: {cash: {min: 5}}, effects: {cash: {add: -5}, ready: true}}
        - {id: c, duration: 1, requires: {ready: true}}
      constraints: {state: {cash: 10}}
  - in: {now: 3, progress: [{id: a, status: done}, {id: b, status: started, remaining: 4}]}
    times: {a: [0, 2], b: [2, 7], c: [7, 8]}
a missed deadline gives the best plan:
  - in:
      activities: [{id: a, duration: 5}, {id: b, duration: 3, dependencies: [a], deadline: 9}]
      constraints: {deadline: 8}
  - in: {now: 5, progress: [{id: a, status: started, remaining: 2}]}
    times: {a: [0, 7], b: [7, 10]}
    analysis: {lateness: 2, missed_deadlines: [{deadline: 8, late_by: 2}, {id: b, late_by: 1}], infeasible: false}
    says: [2 days late]
a deadline at risk switches method:
  - in:
      activities:
        - {id: a, duration: 2}
        - {id: x, dependencies: [a], methods: [{name: slow, steps: [{id: s, duration: 5}]}, {name: quick, steps: [{id: q, duration: 2}]}]}
      constraints: {deadline: 7}
  - in: {now: 4, dry_run: true, progress: [{id: a, status: done, actual_end: 4}]}
    rows: {x: {method: quick, end: 6}}
    analysis: {lateness: 0}
  - in: {now: 6, progress: [{id: a, status: done, actual_end: 6}]}
    rows: {x: {method: quick}}
    analysis: {lateness: 1}
a maximum lag that has run out:
  - in: {activities: [{id: mix, duration: 1}, {id: pour, duration: 1, dependencies: [{id: mix, max_lag: 1}]}]}
  - in: {now: 5, progress: [{id: mix, status: done}]}
    times: {mix: [0, 1], pour: [5, 6]}
    says: [max_lag from "mix" to "pour" can no longer be kept]
adding, removing and updating:
  - in:
      activities:
        - {id: a, duration: 2, resources: [r]}
        - {id: b, duration: 2, dependencies: [a]}
        - {id: c, duration: 2, dependencies: [b]}
      resources: {r: 1}
  - in:
      now: 0
      remove: [b]
      update: [{id: a, duration: 7}]
      add: [{id: d, duration: 1, resources: [r, s]}]
      resources: {s: 1}
    times: {a: [0, 7], c: [7, 9], d: [7, 8]}
    analysis: {changes: [{id: a, change: resized}, {id: c, change: moved}, {id: d, change: added}, {id: b, change: removed}]}
faults change nothing:
  - in: {activities: [{id: alpha, duration: 2}, {id: beta, duration: 2, dependencies: [alpha]}]}
  - in: {now: 1, progress: [{id: alpha, status: started}, {id: betta, status: done}], update: [{id: alpha, duration: 9}], remove: [alpha], constraints: {time_unit: hour}}
    fails: [/progress/1/id, did you mean "beta", /update/0/id, already started, /remove/0, time_unit cannot change]
  - in: {now: 1, progress: [{id: alpha, status: done, actual_end: 2}]}
    fails: [after now]
  - in: {now: 3, progress: [{id: alpha, status: done, actual_start: 2, actual_end: 1}]}
    fails: [before it started]
  - in: {now: 0, add: [{id: beta, duration: 1}]}
    fails: [duplicate]
  - in: {now: 0, update: [{id: alpha, dependencies: [beta]}]}
    fails: [Circular]
  - in: {now: 0}
    analysis: {changes: []}
removing everything:
  - in: {activities: [{id: a, duration: 2}]}
  - in: {now: 0, remove: [a]}
    analysis: {changes: [{id: a, change: removed}]}
a request is not applied twice:
  - in: {activities: [{id: a, duration: 2}]}
  - in: {now: 0, requestId: once, add: [{id: b, duration: 1}]}
  - in: {now: 0, requestId: once, add: [{id: b, duration: 1}]}
    analysis: {changes: [{id: b, change: added}]}
  - in: {now: 1, requestId: once}
    fails: [already used]
the cabinets come a week late:
  - in:
      activities:
        - {id: strip, duration: 2}
        - {id: wire, duration: 3, dependencies: [strip]}
        - {id: cabinets, duration: 2, release: "2027-03-08", dependencies: [wire]}
        - {id: paint, duration: 1, dependencies: [wire]}
      constraints: {start_date: "2027-03-01", deadline: "2027-03-12"}
  - in:
      now: "2027-03-04"
      progress: [{id: strip, status: done, actual_start: "2027-03-01", actual_end: "2027-03-02"}, {id: wire, status: started}]
      update: [{id: cabinets, release: "2027-03-15"}]
    rows:
      strip: {start_date: "2027-03-01T09:00:00", end_date: "2027-03-02T17:00:00", duration: 2}
      wire: {start_date: "2027-03-03T09:00:00", end_date: "2027-03-05T17:00:00", duration: 3}
    analysis: {changes: [{id: cabinets, new_start_date: "2027-03-15T09:00:00"}], lateness: 2}
  - in: {now: 5, progress: [{id: wire, status: started, remaining: 1}], constraints: {calendar: {holidays: ["2027-03-09"]}}}
    rows: {wire: {end_date: "2027-03-08T17:00:00"}, paint: {start_date: "2027-03-10T09:00:00"}}
  - in: {now: "2027-03-08", progress: [{id: wire, status: done, actual_end: "2027-03-08"}]}
    analysis: {changes: []}
work that nobody reported is named:
  - in: {activities: [{id: a, duration: 2}, {id: b, duration: 2, dependencies: [a]}, {id: c, duration: 1, dependencies: [b]}]}
  - in: {now: 4}
    analysis: {warnings: ['due to start before now, but taken as not begun, since progress does not say so: "a", "b"']}
  - in: {now: 5, progress: [{id: a, status: failed, remaining: 1}]}
    says: [its remaining is ignored]
a change of method is told:
  - in:
      activities: [{id: x, methods: [{name: slow, steps: [{id: s, duration: 5}]}, {name: quick, steps: [{id: q, duration: 2}]}]}]
      constraints: {deadline: 6}
  - in: {now: 0, update: [{id: x, release: 3}]}
    analysis: {changes: [{id: x, change: moved}, {id: q, change: added}, {id: s, change: removed}]}
    says: ['"x" is now done by method "quick" instead of "slow"']
the last method can be carried on with:
  - in: {activities: [{id: x, methods: [{steps: [{id: s, duration: 5}]}]}]}
  - in: {now: 2, progress: [{id: s, status: failed}]}
    fails: [nothing of this call was stored]
  - in: {now: 2, progress: [{id: s, status: started, remaining: 5}]}
    times: {x: [0, 7], s: [0, 7]}
work on track keeps its provider of a fluent:
  - in:
      activities:
        - {id: use, duration: 3, requires: {power: true}}
        - {id: mains, duration: 4, effects: {power: true}}
        - {id: backup, duration: 2, dependencies: [{id: mains, lag: 1}], effects: {power: true}}
  - in: {now: 2, progress: [{id: mains, status: started}]}
    analysis: {changes: []}
a maximum lag to work begun still binds:
  - in:
      activities:
        - {id: a, duration: 2}
        - {id: b, duration: 4, dependencies: [{id: a, type: FF, lag: -1, max_lag: -1}]}
  - in: {now: 1, compact: true, progress: [{id: b, status: started}]}
    times: {a: [3, 5], b: [0, 4]}
a missed deadline frees no maximum lag:
  - in:
      activities:
        - {id: mix, duration: 1}
        - {id: pour, duration: 2, resources: [r], dependencies: [{id: mix, max_lag: 0}]}
        - {id: other, duration: 2, resources: [r], release: 1}
      resources: {r: 1}
  - in: {now: 1, progress: [{id: mix, status: done}], update: [{id: other, deadline: 3}]}
    times: {mix: [0, 1], pour: [1, 3], other: [3, 5]}
    analysis: {lateness: 2}
work under way that would end before its link allows:
  - in: {activities: [{id: build, duration: 4}, {id: test, duration: 4, dependencies: [{id: build, type: FF}]}]}
  - in: {now: 1, progress: [{id: build, status: started, remaining: 6}, {id: test, status: started}]}
    says: ['"test" is under way, and is due to end 3 days sooner than its FF link from "build" allows']
overdue work ends when work last stopped:
  - in: {activities: [{id: a, duration: 2}], constraints: {start_date: "2027-03-01"}}
  - in: {now: "2027-03-08", progress: [{id: a, status: started}]}
    rows: {a: {end_date: "2027-03-05T17:00:00"}}
a failed drive in the logistics example:
  - example: logistics
  - in:
      now: 3
      progress: [{id: "load(piano,lorry,depot)", status: done}, {id: "drive(lorry,depot,town)", status: failed}]
    rows: {"drive(lorry,depot,town)": {start: 3}, piano: {end: 10}}
    says: [no way around]
the end slips before work is reshuffled:
  - in:
      activities: [{id: a, duration: 3, resources: [r]}, {id: b, duration: 3, resources: [r]}, {id: c, duration: 1, dependencies: [a]}]
      resources: {r: 1}
    times: {a: [0, 3], b: [3, 6], c: [3, 4]}
  - in: {now: 0, dry_run: true, update: [{id: a, release: 3}]}
    times: {a: [3, 6], b: [6, 9], c: [6, 7]}
    analysis: {optimal: false, lower_bound: 7}
    says: ["compact: true moves more work, and finishes 2 days sooner"]
  - in: {now: 0, update: [{id: a, release: 3}], constraints: {deadline: 8}}
    times: {a: [3, 6], b: [0, 3], c: [6, 7]}
    analysis: {lateness: 0}
work with float gives way:
  - in:
      activities:
        - {id: first, duration: 2, resources: [r]}
        - {id: short, duration: 2, release: 2, resources: [r]}
        - {id: long, duration: 9, release: 2, resources: [r]}
      resources: {r: 2}
  - in: {now: 1, progress: [{id: first, status: started, remaining: 2}]}
    times: {first: [0, 3], short: [3, 5], long: [2, 11]}
new work waits for planned work:
  - in: {activities: [{id: a, duration: 2, resources: [r]}], resources: {r: 1}}
  - in: {now: 0, add: [{id: b, duration: 1, resources: [r]}, {id: c, duration: 5, dependencies: [b]}]}
    times: {a: [0, 2], b: [2, 3], c: [3, 8]}
a late project gains from an early finish:
  - in:
      activities: [{id: a, duration: 5, project: p}, {id: b, duration: 3, dependencies: [a], project: p}]
      constraints: {projects: {p: {due: 7, weight: 2}}}
  - in: {now: 1, progress: [{id: a, status: started}]}
    says: [0 changes; the weighted lateness is 2]
  - in: {now: 3, progress: [{id: a, status: done}]}
    times: {a: [0, 3], b: [4, 7]}
now goes back:
  - in: {activities: [{id: a, duration: 2}]}
  - in: {now: 30}
  - in: {now: 3}
    times: {a: [30, 32]}
    says: [now (3) is before that of the last revision (30)]
progress in the plan's own numbers changes no date:
  - in:
      activities: [{id: a, duration: 2}, {id: m, duration: 0, dependencies: [a]}, {id: b, duration: 2, dependencies: [m]}]
      constraints: {start_date: "2027-03-01"}
  - in:
      now: 3
      progress:
        - {id: a, status: done, actual_start: 0, actual_end: 2}
        - {id: m, status: done, actual_start: 2, actual_end: 2}
        - {id: b, status: started, actual_start: 2}
    analysis: {changes: []}
a milestone that is done stays a point:
  - in: {activities: [{id: a, duration: 2}, {id: m, duration: 0, dependencies: [a]}]}
  - in: {now: 5, progress: [{id: a, status: done}, {id: m, status: done, actual_end: 4}]}
    times: {a: [0, 2], m: [4, 4]}
a milestone that is done on a day stays a point:
  - in: {activities: [{id: m, duration: 0, release: "2027-03-02T12:00"}], constraints: {start_date: "2027-03-01"}}
  - in: {now: "2027-03-05", dry_run: true, progress: [{id: m, status: done, actual_start: "2027-03-02", actual_end: "2027-03-02"}]}
    analysis: {changes: []}
  - in: {now: "2027-03-05", dry_run: true, progress: [{id: m, status: done, actual_end: "2027-03-04"}]}
    rows: {m: {start_date: "2027-03-04T17:00:00", end_date: "2027-03-04T17:00:00"}}
  - in: {now: "2027-03-05T10:00", dry_run: true, progress: [{id: m, status: done, actual_end: "2027-03-05"}]}
    rows: {m: {start_date: "2027-03-05T10:00:00", end_date: "2027-03-05T10:00:00"}}
another person is a reassignment, though the end moves too:
  - in:
      activities: [{id: a, duration: 2, any_of: [ann, bob]}]
      resources: {ann: 1, bob: {calendar: {holidays: ["2027-03-02"]}}}
      constraints: {start_date: "2027-03-01"}
  - in: {now: 0, resources: {ann: 0}}
    rows: {a: {assigned: bob, end: 3}}
    analysis: {changes: [{id: a, change: reassigned}]}
work that was done is not undone by an earlier now:
  - in: {activities: [{id: a, duration: 6}, {id: b, duration: 1}]}
  - in: {now: 4, progress: [{id: a, status: started, resume: 6}, {id: b, status: done}]}
    times: {a: [0, 8], b: [0, 1]}
  - in: {now: 1, update: [{id: b, name: B}]}
  - in: {now: 1}
    times: {a: [0, 8], b: [0, 1]}
    rows: {a: {remaining: 2}}
a parent that is only a label makes nothing a step:
  - in:
      activities:
        - {id: a, parent: a, methods: [{steps: [{id: s, duration: 1}]}]}
        - {id: b, parent: a, duration: 5}
  - in: {now: 0, progress: [{id: b, status: failed}], dry_run: true}
    says: ['"b" failed and has no other method']
  - in: {now: 1, progress: [{id: a, status: done}]}
    times: {a: [0, 1], s: [0, 1], b: [1, 6]}
