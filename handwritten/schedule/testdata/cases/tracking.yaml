time off moves the end of started work:
  - in:
      activities: [{id: a, duration: 10, resources: [x]}, {id: b, duration: 2, dependencies: [a]}]
      resources: {x: 1}
      constraints: {start_date: "2027-03-01", deadline: "2027-03-17"}
  - in: {now: "2027-03-03", progress: [{id: a, status: started}]}
  - in: {now: "2027-03-04", dry_run: true, constraints: {calendar: {holidays: [{from: "2027-03-08", to: "2027-03-12"}]}}}
    rows: {a: {duration: 10, end_date: "2027-03-19T17:00:00"}, b: {end_date: "2027-03-23T17:00:00"}}
    analysis: {lateness: 4, slip: 5}
  - in: {now: "2027-03-04", resources: {x: {calendar: {holidays: [{from: "2027-03-08", to: "2027-03-12"}]}}}}
    rows: {a: {duration: 10, end_date: "2027-03-19T17:00:00"}, b: {end_date: "2027-03-23T17:00:00"}}
    analysis: {lateness: 4, lateness_proved: true, margin: -4, causes: [{kind: leave, resource: x, root: a, changes: 2, finish_slip: 5}]}
days off add up, and can be taken back:
  - in:
      activities: [{id: a, duration: 15, resources: [x]}]
      resources: {x: {calendar: {working_days: [mon, tue, wed]}}}
      constraints: {start_date: "2027-03-01", calendar: {holidays: [{from: "2027-03-15", to: "2027-03-19"}]}}
  - in: {now: 0, dry_run: true, constraints: {calendar: {holidays: ["2027-03-02"]}}}
    analysis: {end_date: "2027-04-12T17:00:00"}
  - in: {now: 0, resources: {x: {calendar: {holidays: ["2027-03-02"]}}}}
    analysis: {end_date: "2027-04-12T17:00:00"}
  - in: {now: 0, resources: {x: {calendar: {remove_holidays: ["2027-03-16"]}}}}
    fails: [/resources/x/calendar/remove_holidays/0, inherited]
  - in: {now: 0, constraints: {calendar: {remove_holidays: ["2027-03-16"]}}, resources: {x: {calendar: {remove_holidays: ["2027-03-02"]}}}}
    analysis: {end_date: "2027-04-06T17:00:00"}
  - in: {now: 0, constraints: {calendar: {holidays: []}}}
    says: [remove_holidays, 0 changes]
calendar files add up too:
  - in:
      activities: [{id: a, duration: 3}]
      constraints: {start_date: "2027-03-01", calendar: {ics: "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART;VALUE=DATE:20270302\nEND:VEVENT\nEND:VCALENDAR\n"}}
  - in: {now: 0, constraints: {calendar: {ics: "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:2\nDTSTART;VALUE=DATE:20270303\nEND:VEVENT\nEND:VCALENDAR\n"}}}
    analysis: {end_date: "2027-03-05T17:00:00"}
  - in: {now: 0, constraints: {calendar: {ics: ""}}}
    analysis: {end_date: "2027-03-03T17:00:00"}
actual dates are facts:
  - in: {activities: [{id: a, duration: 5}, {id: b, duration: 5}, {id: c, duration: 1}], constraints: {start_date: "2027-03-01"}}
  - in:
      now: "2027-03-08"
      progress:
        - {id: a, status: done, actual_end: "2027-03-06"}
        - {id: b, actual_start: "2027-02-28T06:30:15", actual_end: "2027-03-07T14:00:01"}
        - {id: c, actual_start: "2027-03-07", actual_end: "2027-03-07"}
    rows:
      a: {end_date: "2027-03-06T17:00:00"}
      b: {status: done, start_date: "2027-02-28T06:30:15", end_date: "2027-03-07T14:00:01"}
      c: {start_date: "2027-03-07T09:00:00", end_date: "2027-03-07T17:00:00"}
  - in: {now: "2027-03-15"}
    analysis: {changes: [], version: 2}
  - in: {now: "2027-03-15", constraints: {calendar: {holidays: ["2027-03-01/2027-03-05"]}}}
    rows: {a: {duration: 5, start_date: "2027-03-01T09:00:00"}}
    analysis: {changes: []}
percent complete:
  - in: {activities: [{id: a, duration: 10}, {id: b, duration: 10, dependencies: [a]}]}
  - in: {now: 6, progress: [{id: a, percent_complete: 50}, {id: b, percent_complete: 0}]}
    times: {a: [0, 11], b: [11, 21]}
    rows: {a: {status: started, percent_complete: 50, remaining: 5}, b: {status: null}}
  - in: {now: 6, progress: [{id: a, percent_complete: 50}]}
    analysis: {changes: [], version: 2}
  - in: {now: 8}
    rows: {a: {percent_complete: 70, remaining: 3}}
  - in: {now: 9, progress: [{id: a, percent_complete: 100}]}
    rows: {a: {status: done, end: 9}}
work that is ahead of its plan started when its progress says:
  - in: {activities: [{id: a, duration: 5, release: 8}]}
  - in: {now: 4, progress: [{id: a, remaining: 2}]}
    rows: {a: {start: 1, end: 6, percent_complete: 60}}
the rest is paused or handed on:
  - in: {activities: [{id: a, duration: 10, resources: [x]}], resources: {x: {rate: 1}}, constraints: {start_date: "2027-03-01"}}
  - in: {now: "2027-03-03", progress: [{id: a, status: started}], add: [{id: hot, duration: 1, resources: [x], deadline: "2027-03-04"}], dry_run: true}
    says: [7 days late, "interruptible: true for `a` keeps the deadlines"]
  - in:
      now: "2027-03-03"
      progress: [{id: a, status: started}]
      update: [{id: a, interruptible: true}]
      add: [{id: hot, duration: 1, resources: [x], deadline: "2027-03-03"}]
    rows: {hot: {start: 2}, a: {duration: 10, end: 11, segments: [{start: 0, end: 2}, {start: 3, end: 11}]}}
    analysis: {lateness: 0, changes: [{id: a, cause: {kind: resource, root: hot}}, {id: hot}]}
  - in: {now: 5, progress: [{id: hot, status: done}], update: [{id: a, resources: [y]}], resources: {y: {rate: 2}}}
    rows: {a: {resources: {y: 1}, duration: 10, cost: 16, segments: [{resources: {x: 1}}, {start: 3, end: 5, resources: {x: 1}}, {start: 5, end: 11, resources: null}]}}
  - in: {now: 6, progress: [{id: a, resume: 9}]}
    rows: {a: {end: 14, remaining: 5}}
    analysis: {causes: [{kind: edit, text: '"a" was paused until 9'}]}
  - in: {now: 6, update: [{id: a, duration: 3}]}
    fails: [already started]
effort that is handed to a part-timer takes longer:
  - in: {activities: [{id: a, effort: 6, resources: [ann]}], resources: {ann: 1, bob: 0.5}}
  - in: {now: 2, progress: [{id: a, status: started}], update: [{id: a, resources: [bob]}]}
    rows: {a: {end: 10, remaining: 8, resources: {bob: 0.5}}}
  - in: {now: 4}
    analysis: {changes: []}
started work pauses while its resource drops out:
  - in: {activities: [{id: a, duration: 6, resources: [x]}], resources: {x: 1}}
  - in: {now: 1, progress: [{id: a, status: started}], resources: {x: {capacity: [{from: 3, capacity: 0}, {from: 5, capacity: 1}]}}}
    rows: {a: {end: 8, duration: 6}}
  - in: {now: 2}
    analysis: {changes: []}
summaries bind work, old and new:
  - in:
      summaries: [{id: one}, {id: two, name: Build, dependencies: [one]}, {id: roof, parent: two}]
      activities: [{id: dig, duration: 5, parent: one}, {id: walls, duration: 2, parent: two}, {id: keys, duration: 0, dependencies: [two]}]
      constraints: {start_date: "2027-03-01"}
    times: {dig: [0, 5], walls: [5, 7], keys: [7, 7]}
    analysis: {phases: [{id: one}, {id: two, name: Build, start_date: "2027-03-08T09:00:00", end_date: "2027-03-09T17:00:00", percent_complete: 0}]}
  - in: {now: 0, dry_run: true, add: [{id: drain, duration: 10, parent: one}, {id: tiles, duration: 3, parent: roof}]}
    times: {dig: [0, 5], drain: [0, 10], walls: [10, 12], tiles: [10, 13], keys: [13, 13]}
  - in: {now: 2, progress: [{id: dig, status: started}], update: [{id: two, release: "2027-03-17", deadline: "2027-03-17"}]}
    times: {dig: [0, 5], walls: [12, 14], keys: [14, 14]}
    analysis: {phases: [{percent_complete: 40}, {}], missed_deadlines: [{id: two, late_by: 1}], causes: [{kind: edit, root: two, changes: 2}]}
  - in: {now: 2, remove: [two], update: [{id: one, duration: 1}], progress: [{id: one, status: done}]}
    fails: [/progress/0/id, /update/0, still has "walls" under it]
  - in: {now: 2, summaries: [{id: snags, dependencies: [keys]}], add: [{id: fix, duration: 1, parent: snags}]}
    rows: {fix: {start: 14}}
  - tool: query_schedule
    in: {why: snags}
    has: {chain: [{id: snags, kind: steps}, {id: fix, kind: link, waits_for: keys}, {id: keys, waits_for: walls}, {id: walls, kind: release}]}
  - tool: query_schedule
    in: {phase: two, fields: [end]}
    has: {total: 1, schedule: [{id: walls, end: 14, start: null}], phases: [{id: two}]}
links from the start and to the end of a summary:
  - in:
      summaries: [{id: s}, {id: empty, dependencies: [s]}]
      activities:
        - {id: late, duration: 1, release: 4, parent: s}
        - {id: early, duration: 2, release: 1, parent: s}
        - {id: with, duration: 1, dependencies: [{id: s, type: SS}]}
        - {id: through, duration: 1, dependencies: [empty]}
    times: {late: [4, 5], early: [1, 3], with: [1, 2], through: [5, 6]}
faults of summaries:
  - in: {summaries: [{id: s, dependencies: [a]}], activities: [{id: a, duration: 1, parent: s}]}
    fails: [/summaries/0/dependencies/0, part of the other]
  - tool: schedule_activities
    in: {summaries: [{id: s, parent: t}, {id: t, parent: s}], activities: []}
    fails: [under itself]
summaries order fluents too:
  - in:
      summaries: [{id: first}, {id: second, dependencies: [first]}]
      activities:
        - {id: red, duration: 1, parent: second, effects: {colour: red}}
        - {id: blue, duration: 3, parent: first, effects: {colour: blue}}
        - {id: look, duration: 1, requires: {colour: red}}
    times: {blue: [0, 3], red: [3, 4], look: [4, 5]}
changes have causes, and the baseline keeps them:
  - in:
      activities: [{id: dig, duration: 3, cost: 300}, {id: wire, duration: 5, dependencies: [dig], resources: [elec]}, {id: handover, duration: 0, dependencies: [wire]}]
      resources: {elec: {rate: 20, calendar: {holidays: [{from: "2027-03-11", to: "2027-03-17"}]}}}
      constraints: {start_date: "2027-03-01", deadline: "2027-03-31"}
  - tool: query_schedule
    in: {compare_to: baseline}
    fails: [set_baseline]
  - tool: manage_schedule
    in: {action: set_baseline}
    has: {plan: {baseline_version: 1}}
  - in: {now: "2027-03-03", progress: [{id: dig, status: started, remaining: 3}]}
    analysis:
      old_end_date: "2027-03-10T17:00:00"
      slip: 7
      margin: 8
      causes: [{kind: report, root: dig, changes: 3, finish_slip: 7, text: '"dig" is taking 2 days longer; then at "wire" it meets 5 days of leave of "elec"'}]
      changes:
        - {id: dig, slip: 2, old_end_date: "2027-03-03T17:00:00", cause: {kind: report, root: dig}}
        - {id: wire, slip: 7, old_start_date: "2027-03-04T09:00:00", cause: {kind: leave, resource: elec, via: dig, root: dig}}
        - {id: handover, cause: {kind: link, via: wire, root: dig}}
  - in: {now: "2027-03-09", progress: [{id: dig, status: done}, {id: wire, status: started, remaining: 5}]}
  - tool: query_schedule
    in: {compare_to: baseline}
    has:
      slip: 8
      causes: [{root: dig, finish_slip: 7}, {root: wire, finish_slip: 1}]
      variances: [{id: dig}, {id: wire, cause: {via: dig}}, {id: handover}]
      earned_value: {budget_at_completion: 400, planned_value: 360, earned_value: 316.67, actual_cost: 320, estimate_at_completion: 420}
  - tool: query_schedule
    in: {late: true, status: started, resource: elec}
    has: {total: 1, schedule: [{id: wire}]}
  - tool: query_schedule
    in: {from: "2027-03-08", to: "2027-03-12", critical: true, limit: 1}
    has: {total: 1, next_offset: null}
  - tool: query_schedule
    in: {load: elec}
    has:
      load:
        - {week: "2027-03-01", work: 0, available: 5}
        - {week: "2027-03-08", work: 3, available: 3, utilization: 1, activities: [wire]}
        - {work: 2, available: 2}
        - {work: 1}
  - tool: query_schedule
    in: {resource: elek, fields: [strat]}
    fails: [did you mean "elec"]
  - tool: query_schedule
    in: {fields: [strat]}
    fails: [did you mean "start"]
waiting for a resource is a cause:
  - in: {activities: [{id: a, duration: 2, resources: [r], priority: 1}, {id: b, duration: 2, resources: [r]}, {id: c, duration: 1, release: 1}], resources: {r: 1}}
  - in: {now: 2, progress: [{id: a, remaining: 1}]}
    analysis: {changes: [{id: a}, {id: b, cause: {kind: resource, resource: r, via: a, root: a}}, {id: c, cause: {kind: report, text: '"c" had not started by 2'}}]}
  - tool: query_schedule
    in: {why: b}
    has: {chain: [{id: b, kind: resource, waits_for: a}, {id: a, kind: actual}]}
versions:
  - in: {activities: [{id: a, duration: 2}]}
  - in: {now: 1, progress: [{id: a, remaining: 3}]}
  - tool: manage_schedule
    in: {action: copy, new_name: versions what-if}
  - in: {schedule_name: versions what-if, now: 1, add: [{id: b, duration: 2, dependencies: [a]}]}
  - tool: query_schedule
    in: {schedule_name: versions what-if, compare_to: versions}
    has: {slip: 2, variances: [{id: b, change: added}]}
  - tool: schedule_activities
    in: {activities: [{id: other, duration: 9}]}
    analysis: {version: 3, displaced_version: 2}
    says: [displaced version 2, revert]
  - tool: manage_schedule
    in: {action: revert, requestId: undo}
    has: {plan: {version: 4, makespan: 4}}
  - tool: manage_schedule
    in: {action: revert, requestId: undo}
    has: {plan: {version: 4}}
  - in: {now: 2}
    rows: {a: {status: started, end: 4}}
  - tool: manage_schedule
    in: {action: revert}
    has: {plan: {version: 5, makespan: 2}}
  - tool: manage_schedule
    in: {action: revert}
    fails: [no earlier change]
  - tool: manage_schedule
    in: {action: rename, new_name: versions what-if}
    fails: [another plan]
  - tool: manage_schedule
    in: {action: delete, version: 2}
    fails: [takes no version]
  - tool: manage_schedule
    in: {action: delete}
  - in: {now: 2}
    fails: [it was deleted]
  - tool: manage_schedule
    in: {action: revert}
    has: {plan: {version: 5, deleted: null}}
  - tool: manage_schedule
    in: {action: rename, new_name: versions renamed}
  - tool: query_schedule
    in: {schedule_name: versions renamed, history: true, limit: 2}
    has: {total: 5, next_offset: 2, versions: [{version: 5, made_by: revert}, {version: 4}]}
  - tool: manage_schedule
    in: {schedule_name: versions renamed, action: delete, purge: true}
  - tool: manage_schedule
    in: {schedule_name: versions renamed, action: revert}
    fails: [no plan is stored]
no row falls in the hour that the clocks skip:
  - in:
      activities: [{id: a, duration: 2.5}, {id: b, duration: 0.25, dependencies: [a]}, {id: c, duration: 1, dependencies: [b]}]
      constraints: {start_date: "2027-03-28", time_zone: Europe/Berlin, time_unit: hour, calendar: {working_days: [sun], hours: [["00:00", "08:00"]]}}
    rows: {a: {end_date: "2027-03-28T03:00:00+02:00"}, c: {start_date: "2027-03-28T03:00:00+02:00", end_date: "2027-03-28T03:45:00+02:00"}}
  - in: {now: 0}
    analysis: {changes: []}
under retained logic the rest still waits, and an earlier now unwinds nothing:
  - in:
      activities:
        - {id: a, duration: 4}
        - id: b
          duration: 3
          dependencies: [a]
          timing: {actual_start: "2027-03-01T09:00", remaining_minutes: 960, resume: "2027-03-02", retained_logic: true}
      constraints: {start_date: "2027-03-01", rules: primavera}
    rows: {b: {duration: 3, segments: [{start: 0, end: 1}, {start: 4, end: 6}]}}
  - in: {now: 0}
    analysis: {changes: [], version: 1}
  - in: {now: 2, progress: [{id: a, remaining: 4}]}
    rows: {b: {duration: 3, end: 8}}
under other tools' rules a delay is passed on:
  - in:
      activities: [{id: a, duration: 4}, {id: b, duration: 1, dependencies: [a]}, {id: c, duration: 2, dependencies: [{id: b, type: FF}]}]
      constraints: {start_date: "2027-03-01", rules: primavera, level_resources: false}
  - in: {now: 2, progress: [{id: a, remaining: 4}]}
    times: {a: [0, 6], b: [6, 7], c: [5, 7]}
  - in: {now: 2, constraints: {rules: msproject}, update: [{id: b, duration: 3}]}
    times: {a: [0, 6], b: [6, 9], c: [7, 9]}
no row ends before it starts in the hour that the clocks repeat:
  - in:
      activities: [{id: a, duration: PT30M, elapsed: true, release: "2027-10-31T02:45"}]
      constraints: {start_date: "2027-10-31", time_zone: Europe/Berlin, time_unit: hour}
    rows: {a: {start_date: "2027-10-31T02:45:00+02:00", end_date: "2027-10-31T03:00:00+01:00"}}
days off reach the calendars of an imported file:
  - in:
      activities:
        - {id: a, duration: 2, calendar: {base: site}}
        - {id: b, duration: 2, resources: [x], timing: {ignore_resource_calendars: true}}
      resources: {x: 1}
      constraints: {start_date: "2027-03-01", rules: primavera, calendar: {base: office}, calendars: {office: {base: ""}, site: {base: "", holidays: ["2027-03-01"]}}}
  - in: {now: 0, constraints: {calendar: {holidays: ["2027-03-02"]}}, resources: {x: {calendar: {holidays: ["2027-03-03"]}}}}
    rows: {a: {end_date: "2027-03-04T17:00:00"}, b: {end_date: "2027-03-04T17:00:00"}}
    analysis: {changes: [{cause: {kind: leave}}, {cause: {kind: leave}}]}
  - in: {now: 0, compact: true, constraints: {calendar: {remove_holidays: ["2027-03-01", "2027-03-02"]}}, resources: {x: {calendar: {remove_holidays: ["2027-03-03"]}}}}
    rows: {a: {end_date: "2027-03-02T17:00:00"}, b: {end_date: "2027-03-02T17:00:00"}}
new work answers only for its own part of the slip:
  - in: {activities: [{id: a, duration: 4}]}
  - in: {now: 4, progress: [{id: a, remaining: 3}], add: [{id: b, duration: 1, dependencies: [a]}]}
    analysis: {slip: 4, causes: [{root: a, finish_slip: 3}, {root: b, finish_slip: 1}]}
each reason on the way to the finish has its share:
  - in: {activities: [{id: a, duration: 10, resources: [zoe], cost: 900}], resources: {zoe: 1}, constraints: {start_date: "2027-03-01"}}
  - in:
      now: "2027-03-03"
      progress: [{id: a, remaining: 9}]
      resources: {zoe: {calendar: {holidays: ["2027-03-04"]}}}
      constraints: {calendar: {holidays: ["2027-03-08", "2027-03-09"]}}
    analysis: {slip: 4, causes: [{kind: leave, resource: null, finish_slip: 2}, {kind: report, finish_slip: 1}, {resource: zoe, finish_slip: 1}]}
  - tool: query_schedule
    in: {compare_to: 1}
    has: {earned_value: {cost_variance: 0, cpi: 1}}
a start that is left out follows what was done:
  - in:
      summaries: [{id: s}]
      activities: [{id: c, duration: 5, dependencies: [b]}, {id: b, duration: 2, dependencies: [s]}, {id: a, duration: 2, parent: s}]
  - in: {now: 7, progress: [{id: c, status: started}, {id: b, status: done}, {id: a, actual_end: 4}]}
    times: {a: [0, 4], b: [4, 6], c: [6, 11]}
a plan compares to an empty one that starts later:
  - in: {activities: [], constraints: {start_date: "2027-06-01"}}
  - tool: schedule_activities
    in: {activities: [{id: a, duration: 1}], constraints: {start_date: "2027-03-01"}}
  - tool: query_schedule
    in: {compare_to: 1}
    has: {variances: [{id: a, change: added}]}
an effort that is on plan earns what was planned, whatever its pace:
  - in:
      activities: [{id: a, effort: 4, skills: [go], cost: 80}]
      resources: {ann: {skills: [go], rate: 100, capacity: [{capacity: 1}, {from: 2, capacity: 0.5}]}}
  - in: {now: 3, progress: [{id: a, status: started}]}
  - tool: query_schedule
    in: {compare_to: 1}
    has: {earned_value: {planned_value: 300, earned_value: 300, actual_cost: 300, spi: 1, cpi: 1}}
work that changed hands has cost what those who did it cost:
  - in:
      activities: [{id: a, duration: 4, resources: [ann]}]
      resources: {ann: {rate: 100}, bo: {rate: 500}}
  - in: {now: 2, progress: [{id: a, status: started}], update: [{id: a, resources: [bo]}]}
  - tool: query_schedule
    in: {compare_to: 1}
    has: {earned_value: {earned_value: 200, actual_cost: 200, estimate_at_completion: 1200}}
a started effort that is slowed is not blamed for it:
  - in:
      activities: [{id: a, effort: 4, skills: [go]}]
      resources: {ann: {skills: [go]}}
  - in: {now: 1, progress: [{id: a, status: started}], resources: {ann: {capacity: [{from: 1, capacity: 0.5}]}}}
    analysis: {slip: 3, changes: [{id: a, change: resized, cause: {kind: resource, resource: ann}}]}
  - in: {now: 2, progress: [{id: a, remaining: 6}]}
    analysis: {slip: 1, changes: [{id: a, change: resized, cause: {kind: report}}]}
a label is no phase:
  - in:
      activities: [{id: a, methods: [{steps: [{id: step, duration: 1}]}]}, {id: b, duration: 5, parent: a}]
  - tool: query_schedule
    in: {phase: a}
    has: {total: 1, schedule: [{id: step}]}
