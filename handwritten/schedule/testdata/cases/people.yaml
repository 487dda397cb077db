skills pick people:
  - in:
      activities:
        - {id: api, duration: 4, skills: [go]}
        - {id: db, duration: 4, skills: {sql: 1}}
        - {id: both, duration: 1, skills: [go, sql], dependencies: [api, db]}
      resources: {ann: {skills: [go, sql]}, bob: {skills: [go]}}
    times: {api: [0, 4], db: [0, 4], both: [4, 5]}
    rows:
      api: {assignments: [{resource: bob, skill: go, amount: 1}], resources: {bob: 1}}
      both: {assignments: [{resource: bob, skill: go}, {resource: ann, skill: sql}]}
    analysis: {optimal: true}
a second person is suggested:
  - in: {activities: [{id: a, duration: 4, skills: [go]}, {id: b, duration: 4, skills: [go]}], resources: {ann: {skills: [go]}}}
    says: ["a second person with `go` finishes 4 days sooner"]
  - tool: schedule_activities
    in: {activities: [{id: a, duration: 4, skills: [go]}, {id: b, duration: 4, skills: [go]}], resources: {ann: {skills: [go]}}, constraints: {deadline: 5}}
    fails: [No plan exists]
    says: ["a second person with `go` makes a plan possible, ending at 4"]
a skill that nobody has:
  - in: {activities: [{id: api, duration: 1, skills: [golng]}], resources: {ann: {skills: [golang, sql]}}}
    fails: [/activities/0/skills, '"api"', did you mean "golang"]
too few people:
  - in: {activities: [{id: weld, duration: 1, skills: {tig: 3}}], resources: {ann: {skills: [tig]}, bob: {skills: [tig]}}}
    fails: ['"weld" needs 3 people with the skill "tig", but only 2']
    analysis: {infeasible: true, at_fault: [weld]}
one person gives one skill:
  - in: {activities: [{id: a, duration: 1, skills: [go, sql]}], resources: {ann: {skills: [go, sql]}}}
    fails: ['"a" needs', each giving one skill]
effort in hours:
  - in: {activities: [{id: api, effort: PT40H, skills: [go]}], resources: {x: {capacity: 1, skills: [go]}}, constraints: {start_date: "2027-03-01"}}
    rows: {api: {duration: 5, end_date: "2027-03-05T17:00:00"}}
part time:
  - in: {activities: [{id: ui, duration: 3, resources: [x]}], resources: {x: 0.5}}
    fails: [whose capacity is 0.5, effort in place of duration]
  - tool: schedule_activities
    in: {activities: [{id: ui, effort: 4, resources: [x]}], resources: {x: 0.5}}
    rows: {ui: {duration: 8, resources: {x: 0.5}, assignments: [{resource: x, amount: 0.5}]}}
part time from some day on:
  - in:
      activities: [{id: a, effort: 2, skills: [go]}, {id: b, effort: 2, skills: [go], dependencies: [a]}]
      resources: {x: {skills: [go], capacity: [{capacity: 1}, {from: 2, capacity: 0.5}]}}
    times: {a: [0, 2], b: [2, 6]}
  - in: {now: 2, progress: [{id: a, status: done}], resources: {x: {capacity: [{from: 2, capacity: 0.25}]}}}
    times: {a: [0, 2], b: [2, 10]}
  - tool: schedule_activities
    in: {activities: [{id: a, duration: 4, resources: [x]}], resources: {x: {capacity: [{capacity: 1}, {from: 2, capacity: 0.5}]}}}
    fails: ["capacity is 1, but 0.5 from 2", effort in place of duration]
an effort follows its crew through a change of capacity:
  - in:
      activities: [{id: a, effort: 4, skills: [go]}, {id: b, duration: 1, dependencies: [a]}]
      resources: {x: {skills: [go], rate: 100, capacity: [{capacity: 1}, {from: 2, capacity: 0.5}]}}
    times: {a: [0, 6], b: [6, 7]}
    rows:
      a:
        duration: 6
        cost: 400
        resources: {x: 0.5}
        assignments: [{resource: x, amount: 0.5}]
        segments: [{start: 0, end: 2, resources: {x: 1}}, {start: 2, end: 6, duration: 4}]
    analysis: {optimal: true, lower_bound: 7, conflicts: [], utilization: {x: 0.8889}}
  - in: {now: 1, progress: [{id: a, status: started}]}
    rows: {a: {end: 6, remaining: 5, percent_complete: 25, cost: 400}}
  - in: {now: 3, resources: {x: {capacity: [{from: 4, capacity: 1}]}}}
    rows: {a: {end: 5, remaining: 2, cost: 400, resources: {x: 1}, segments: [{end: 2}, {end: 4, resources: {x: 0.5}}, {end: 5}]}}
  - in: {now: 3, progress: [{id: a, percent_complete: 50}]}
    rows: {a: {end: 5.5, remaining: 2.5}}
  - in: {now: 3, progress: [{id: a, remaining: 4}]}
    times: {a: [0, 7], b: [7, 8]}
  - in: {now: 3, update: [{id: a, skills: [rust]}], resources: {y: {skills: [rust]}}}
    rows: {a: {end: 6.5, resources: {y: 1}}}
a started effort slows down with its crew:
  - in: {activities: [{id: a, effort: 8, resources: [x, y]}], resources: {x: 1, y: 1}, constraints: {start_date: "2027-03-01"}}
    rows: {a: {end_date: "2027-03-04T17:00:00"}}
  - in: {now: "2027-03-02", progress: [{id: a, status: started}], resources: {x: {capacity: [{from: "2027-03-03", capacity: 0.6}]}}}
    rows: {a: {end_date: "2027-03-05T13:00:00", duration: 4.5, resources: {x: 0.6, y: 1}}}
    analysis: {conflicts: []}
a person at half time has room for nothing beside an effort:
  - in:
      activities: [{id: a, effort: 1, resources: [x], release: 2}, {id: b, duration: 2, resources: {x: 0.25}, release: 2}, {id: c, effort: 1, resources: [x], release: 2}]
      resources: {x: {capacity: [{capacity: 1}, {from: 2, capacity: 0.5}]}}
    analysis: {makespan: 8, optimal: true}
a part-timer does not fill a whole place:
  - in:
      activities: [{id: a, effort: 4, skills: [go], any_of: [x, y]}, {id: b, duration: 20, resources: [y], deadline: 20}]
      resources: {x: {skills: [go], capacity: 0.5}, z: {skills: [go], capacity: 0.5}, y: 1}
    times: {a: [20, 28], b: [0, 20]}
    says: ["max_people: 2 for `a` finishes 4 days sooner"]
  - tool: schedule_activities
    in: {activities: [{id: a, duration: 4, any_of: [x]}], resources: {x: 0.5}}
    fails: [Name more resources, effort in place of duration]
a late method gives way:
  - in: {activities: [{id: a, due: 1, methods: [{steps: [{id: slow, duration: 3}]}, {steps: [{id: quick, duration: 1}]}]}]}
    analysis: {weighted_lateness: 0, optimal: true}
effort is shared up to max_people:
  - in:
      activities: [{id: a, effort: 4, skills: [go], max_people: 3}]
      resources: {ann: {skills: [go]}, bob: {skills: [go]}, cy: {skills: [go]}, di: {skills: [go]}}
    rows: {a: {duration: 1.3333333333333333}}
    says: ["max_people: 4 for `a` finishes 0.3333 days sooner"]
effort and duration:
  - in: {activities: [{id: a, effort: 4, duration: 2}, {id: b, effort: 1, skills: {go: 2}, max_people: 1}], resources: {ann: {skills: [go]}}}
    fails: [/activities/0/effort, /activities/1/max_people]
one from each list:
  - in: {activities: [{id: pair, duration: 3, any_of: [[x, y], [q, r]]}, {id: hog, duration: 3, resources: [x, r]}], resources: {x: 1, y: 1, q: 1, r: 1}}
    rows: {pair: {end: 3, assigned: y, assignments: [{resource: y}, {resource: q}]}}
  - tool: schedule_activities
    in: {activities: [{id: pair, duration: 3, any_of: [x, [x]]}], resources: {x: 1}}
    fails: [/activities/0/any_of, mixes names and lists]
priority:
  - in:
      activities: [{id: a, duration: 5, resources: [x], priority: Lowest}, {id: b, duration: 5, resources: [x]}, {id: c, duration: 5, resources: [x], priority: 1}]
      resources: {x: 1}
    times: {c: [0, 5], b: [5, 10], a: [10, 15]}
  - in: {now: 0, update: [{id: a, priority: highest}]}
    times: {a: [0, 5], c: [5, 10], b: [10, 15]}
    analysis: {causes: [{kind: edit, root: a, changes: 3}]}
  - in: {now: 0, add: [{id: d, duration: 1, resources: [x], priority: 9}]}
    rows: {d: {start: 0}}
  - tool: schedule_activities
    in: {activities: [{id: a, duration: 1, priority: soon}]}
    fails: [/activities/0/priority, highest]
changeovers are traded against due dates:
  - in:
      activities:
        - {id: a, duration: 1, resources: [mill], family: alu, due: 1}
        - {id: b, duration: 1, resources: [mill], family: steel, due: 4}
        - {id: c, duration: 5, resources: [mill], family: alu, due: 20}
        - {id: d, duration: 1, resources: [mill], family: steel, due: 20}
      resources: {mill: {capacity: 1, setup_times: {alu: {steel: 2}, steel: {alu: 2}}}}
      constraints: {time_unit: hour}
    times: {a: [0, 1], b: [3, 4], d: [4, 5], c: [7, 12]}
    rows: {b: {setups: [{resource: mill, from: alu, to: steel, start: 1, end: 3, duration: 2}]}, d: {setups: null}}
    analysis: {weighted_lateness: 0, setup_time: 4, optimal: true, lower_bound: 10}
    says: ["halving the setup_times of `mill` finishes 2 hours sooner"]
  - in: {now: 2, progress: [{id: a, status: done, actual_end: 2}]}
    rows: {b: {start: 4}}
    analysis: {missed_due_dates: [{id: a, late_by: 1}, {id: b, late_by: 1}]}
setups need one unit:
  - in: {activities: [{id: a, duration: 1}], resources: {mill: {capacity: 2, setup_times: {a: {b: 1}}}}}
    fails: [/resources/mill/setup_times, any_of]
capacity that changes:
  - in:
      activities: [{id: a, duration: 2, resources: {crew: 2}}, {id: b, duration: 2, resources: [crew]}]
      resources: {crew: {capacity: [{capacity: 1}, {from: "2027-03-08", capacity: 2}]}}
      constraints: {start_date: "2027-03-01"}
    times: {a: [5, 7], b: [0, 2]}
  - tool: query_schedule
    in: {why: a}
    has: {chain: [{kind: capacity, resource: crew}]}
  - in: {now: 0, resources: {crew: {capacity: [{from: "2027-03-09", capacity: 0}, {from: "2027-03-10", capacity: 2}]}}}
    times: {a: [7, 9], b: [0, 2]}
    analysis: {changes: [{id: a, cause: {kind: resource, resource: crew}}]}
the cheapest plan that meets a deadline:
  - in:
      activities:
        - {id: a, cost: 7, modes: [{duration: 2, resources: [senior], cost: 50}, {duration: 5, resources: [junior]}]}
        - {id: b, duration: 2, dependencies: [a], any_of: [senior, junior], resources: {paint: 3}}
      resources: {senior: {rate: 100}, junior: {rate: 30}, paint: {capacity: 9, renewable: false, rate: 2}}
      constraints: {objective: [cost], deadline: 6}
    rows: {a: {mode: 0, cost: 257}, b: {assigned: junior, cost: 66}}
    analysis: {cost: 323, optimal: true, lower_bound: 4}
    says: [a deadline 1 day later saves 100]
the least peak:
  - in:
      activities: [{id: a, duration: 2, resources: [crew]}, {id: b, duration: 2, resources: [crew]}]
      resources: {crew: 5}
      constraints: {objective: [peak_load], deadline: 4}
    analysis: {peak_load: 1, makespan: 4}
work pauses only if it may:
  - in:
      activities: [{id: a, duration: 9, resources: [x]}, {id: course, duration: 1, resources: [x], release: "2027-03-08", deadline: "2027-03-08"}]
      resources: {x: 1}
      constraints: {start_date: "2027-03-01"}
    analysis: {end_date: "2027-03-19T17:00:00"}
    says: ["interruptible: true for `a` finishes 5 days sooner"]
  - in: {now: 0, compact: true, update: [{id: a, interruptible: true}]}
    rows: {a: {duration: 9, end_date: "2027-03-12T17:00:00", segments: [{start: 0, end: 5, duration: 5}, {start: 6, end: 10, duration: 4}]}}
  - in: {now: 7, progress: [{id: a, status: started}, {id: course, status: done}]}
    rows: {a: {remaining: 3, segments: [{end: 5}, {start: 6, end: 10}]}}
    analysis: {changes: []}
no pause that gains nothing:
  - in: {activities: [{id: a, duration: 10, resources: [x], interruptible: true}, {id: b, duration: 1, resources: [x]}], resources: {x: 1}}
    rows: {a: {segments: null}}
leave is not work:
  - in:
      activities: [{id: a, duration: 2, resources: [x]}, {id: z, duration: 20}]
      resources: {x: {calendar: {holidays: [{from: "2027-03-02", to: "2027-03-12"}]}}}
      constraints: {start_date: "2027-03-01"}
    analysis: {utilization: {x: 0.1818}}
steps take skills, and their activity a due date and a cost:
  - in:
      activities:
        - {id: x, skills: [go], due: 2, cost: 5, methods: [{steps: [{id: s, effort: 1}, {id: t, duration: 2}]}]}
        - {id: other, duration: 1, skills: [go]}
      resources: {ann: {skills: [go], rate: 10}}
    times: {x: [0, 3], s: [0, 1], t: [1, 3], other: [3, 4]}
    rows: {x: {cost: 35}, t: {assignments: [{resource: ann, skill: go}]}}
    analysis: {cost: 45, weighted_lateness: 1}
a replan starts on a machine just as its last work ends:
  - in:
      activities:
        - {id: a, duration: 2, resources: [mill], family: alu, due: 2}
        - {id: b, duration: 1, resources: [mill], family: alu, due: 3}
        - {id: c, duration: 3, resources: [mill], family: alu}
      resources: {mill: {setup_times: {alu: {steel: 1}}}}
  - in: {now: 2, progress: [{id: a, status: done}], add: [{id: d, duration: 1}]}
    times: {a: [0, 2], b: [2, 3], c: [3, 6], d: [2, 3]}
the changeovers of the past still count:
  - in:
      activities: [{id: a, duration: 1, resources: [mill], family: alu}, {id: b, duration: 2, resources: [mill], family: steel, dependencies: [a]}]
      resources: {mill: {setup_times: {alu: {steel: 1}}}}
  - in: {now: 3, progress: [{id: a, status: done}, {id: b, status: started}]}
    analysis: {setup_time: 1}
a capacity that is one number holds from now on:
  - in: {activities: [{id: a, effort: 6, resources: [x]}], resources: {x: 1}}
  - in: {now: 2, progress: [{id: a, status: started}], resources: {x: 0.5}}
    times: {a: [0, 10]}
    analysis: {utilization: {x: 1}, warnings: []}
  - in: {now: 4, resources: {x: {capacity: 1}}}
    rows: {a: {segments: [{start: 0, end: 2}, {start: 2, end: 4, resources: {x: 0.5}}, {start: 4, end: 7}]}}
    analysis: {utilization: {x: 1}}
work under way that a smaller pool cannot all have:
  - in: {activities: [{id: a, duration: 4, resources: [x]}, {id: b, duration: 4, resources: [x]}], resources: {x: 2}}
  - in: {now: 1, progress: [{id: a, status: started}, {id: b, status: started}], resources: {x: {capacity: [{from: 2, capacity: 1}]}}}
    says: ['"a", "b" are under way, and together need more of "x" than there is from 2']
an interruptible effort is quicker once its crew has more capacity:
  - in: {activities: [{id: a, effort: 2, resources: [x], interruptible: true, release: 4}], resources: {x: 0.5}}
  - in: {now: 0, resources: {x: {capacity: [{from: 1, capacity: 1}]}}}
    times: {a: [4, 6]}
reports that an effort is on plan change nothing, whatever the fractions:
  - in:
      activities: [{id: a, effort: 3, resources: [x, y]}, {id: b, duration: 1, dependencies: [a]}]
      resources: {x: {capacity: [{capacity: 0.5}, {from: 2, capacity: 1}]}, y: 0.5}
  - in: {now: 1, progress: [{id: a, status: started}]}
    analysis: {changes: [], warnings: []}
  - in: {now: 2}
    analysis: {changes: [], warnings: []}
a started effort does not unsettle the modes of the rest:
  - in:
      activities:
        - {id: a, duration: 1, resources: [mill]}
        - {id: b, effort: 2, resources: [x], dependencies: [a]}
        - {id: c, dependencies: [b], modes: [{duration: 2}, {duration: 1, resources: [mill]}]}
      resources: {mill: 1, x: {capacity: [{capacity: 1}, {from: 2, capacity: 0.5}]}}
      constraints: {objective: [peak_load]}
    rows: {c: {mode: 1}}
  - in: {now: 2, progress: [{id: a, status: done}, {id: b, status: started}]}
    analysis: {changes: []}
a pause is shown though it lies in the work's own time off:
  - in:
      activities: [{id: a, duration: 4, resources: [ann, mill], interruptible: true}, {id: b, duration: 1, resources: [ann], release: 1}]
      resources: {ann: 1, mill: {calendar: {holidays: ["2027-03-02"]}}}
      constraints: {start_date: "2027-03-01"}
    rows: {a: {segments: [{start: 0, end: 1}, {start: 2, end: 5}]}, b: {start: 1}}
  - in: {now: 1, progress: [{id: a, status: started}]}
    rows: {a: {segments: [{start: 0, end: 1}, {start: 2, end: 5}]}}
    analysis: {changes: []}
suggestions can be followed as they are written:
  - in: {activities: [{id: a, effort: 4, resources: [x]}], resources: {x: 0.5}}
    says: ["making `a` shorter by 2 days of effort finishes 4 days sooner"]
  - tool: schedule_activities
    in: {activities: [{id: a, methods: [{steps: [{id: s, duration: 4}]}, {steps: [{id: t, duration: 6}]}]}]}
    says: ["finishes 2 days sooner, if the methods stay the same"]
a duration for someone who goes part time points to effort:
  - in: {activities: [{id: a, duration: 4, resources: [x]}], resources: {x: 1}}
  - in: {now: 1, resources: {x: {capacity: [{from: 2, capacity: 0}, {from: 3, capacity: 1}, {from: 6, capacity: 0.5}]}}}
    fails: [cannot be done within, effort in place of duration]
an effort that may pause gets shorter when its crew gives more:
  - in:
      activities: [{id: a, effort: 5, resources: [ann], interruptible: true}]
      resources: {ann: {capacity: 0.5, rate: 100}}
  - in: {now: 0, resources: {ann: {capacity: [{from: 0, capacity: 1}, {from: 2, capacity: 0.5}]}}}
    rows: {a: {end: 8, cost: 500}}
  - in: {now: 0}
    analysis: {version: 2}
  - in: {now: 0, resources: {ann: {capacity: [{from: 0, capacity: 1}, {from: 3, capacity: 0.5}]}}}
    rows: {a: {end: 7, cost: 500}}
too little from now on is proved, beside work that may pause:
  - in:
      activities: [{id: a, effort: 4, skills: [go], interruptible: true}, {id: b, duration: 2, skills: [go], dependencies: [{id: a, type: SS, lag: 4}]}]
      resources: {x: {skills: [go]}}
  - in: {now: 1, progress: [{id: a, status: started}], resources: {x: 0.5}}
    fails: ['No plan exists: "b" needs 1 person', effort in place of duration]
a started effort costs what is given to it:
  - in: {activities: [{id: a, effort: 4, resources: [x], release: 1}], resources: {x: {rate: 100, capacity: [{capacity: 0.5}, {from: 11, capacity: 1}]}}}
  - in: {now: 8, progress: [{id: a, remaining: 2, resume: 12}]}
    rows: {a: {duration: 8, cost: 450}}
two of a pool keep an effort when it goes part time:
  - in: {activities: [{id: a, effort: 6, resources: {x: 2}}], resources: {x: 2}}
  - in: {now: 1, progress: [{id: a, status: started}], resources: {x: 0.5}}
    times: {a: [0, 3]}
    says: [no longer enough]
thirds of lateness add up:
  - in: {activities: [{id: a, effort: 4, resources: {x: 3}, due: 1, weight: 3}], resources: {x: 3}}
    analysis: {weighted_lateness: 1}
a started effort takes a capacity that no longer changes:
  - in: {activities: [{id: a, effort: 4, resources: [x]}], resources: {x: {capacity: [{capacity: 1}, {from: 2, capacity: 0.5}]}}}
  - in: {now: 2, progress: [{id: a, status: started}], resources: {x: {capacity: [{from: 2, capacity: 1}]}}}
    rows: {a: {end: 4, resources: {x: 1}}}
  - in: {now: 3}
    analysis: {changes: []}
urgent work that interrupts a machine changes it over, both ways:
  - in:
      activities: [{id: a, duration: 4, resources: [mill], family: alu, interruptible: true}]
      resources: {mill: {setup_times: {alu: {steel: 1, alu: 1}, steel: {alu: 2}}}}
  - in: {now: 1, progress: [{id: a, status: started}], compact: true}
    times: {a: [0, 4]}
  - in: {now: 1, add: [{id: hot, duration: 1, resources: [mill], family: steel, deadline: 3}]}
    times: {a: [0, 8], hot: [2, 3]}
    rows: {a: {setups: [{from: steel, start: 3, end: 5}]}, hot: {setups: [{from: alu, start: 1, end: 2}]}}
    analysis: {setup_time: 3}
  - in: {now: 6, progress: [{id: hot, status: done}]}
    analysis: {setup_time: 3, changes: []}
a started effort does not drift by a second:
  - in: {activities: [{id: a, effort: 4, resources: [x, y]}], resources: {x: 0.5, y: 1}, constraints: {start_date: "2027-03-01"}}
  - in: {now: 1, progress: [{id: a, status: started}], resources: {y: 0.8}}
  - in: {now: 1}
    analysis: {changes: []}
  - in: {now: 2}
    analysis: {changes: []}
an effort shared unevenly is exact:
  - in: {activities: [{id: a, effort: 3, resources: [x, y]}], resources: {x: 0.8, y: 1}}
    analysis: {warnings: []}
no crew is left to pick once the modes that cost too much are dropped:
  - in:
      activities:
        - {id: a, duration: 4, resources: {cash: 2}, due: 5}
        - {id: b, modes: [{duration: 4, resources: {cash: 2}}, {duration: 3, resources: {mill: 1, cash: 2}}]}
        - {id: c, modes: [{duration: 2, resources: [mill]}, {duration: 1, skills: {ui: 2}, resources: {cash: 2}}]}
      resources: {ann: {skills: [ui]}, bo: {skills: [ui], capacity: 2}, mill: 1, cash: {capacity: 5, renewable: false}}
  - in: {now: 1, progress: [{id: a, status: started}]}
    rows: {c: {mode: 0}}
paused work that lacks its resource keeps its pause:
  - in: {activities: [{id: a, duration: 2, resources: [x]}], resources: {x: 1}}
  - in: {now: 1, progress: [{id: a, resume: 4}], resources: {x: {capacity: [{from: 3, capacity: 0.8}]}}}
    rows: {a: {duration: 2, segments: [{start: 0, end: 1}, {start: 4, end: 5}]}}
    says: [no longer enough]
  - in: {now: 2}
    rows: {a: {duration: 2, end: 5}}
a machine is left set up for the work that ended last:
  - in:
      activities: [{id: a, duration: 2, resources: [mill], family: alu, interruptible: true}, {id: b, duration: 1, resources: [mill], family: steel, release: 1, deadline: 2}]
      resources: {mill: {setup_times: {steel: {brass: 1}, alu: {brass: 3}}}}
    times: {a: [0, 3], b: [1, 2]}
  - in: {now: 3, progress: [{id: a, status: done}, {id: b, status: done}], add: [{id: c, duration: 1, resources: [mill], family: brass}]}
    rows: {c: {start: 6}}
work that its links put off until there is too little is named:
  - in:
      activities: [{id: a, effort: 3, resources: [x], interruptible: true}, {id: b, duration: 1, resources: [x], dependencies: [a]}]
      resources: {x: {capacity: [{capacity: 1}, {from: 2, capacity: 0.8}]}}
    fails: [No plan exists, '"b"', effort in place of duration]
started work keeps its machine through leave that begins now:
  - in: {activities: [{id: a, duration: 2, resources: [ann, mill]}], resources: {ann: 1, mill: 1}, constraints: {start_date: "2027-03-01"}}
  - in:
      now: 1
      progress: [{id: a, status: started}]
      resources: {ann: {calendar: {holidays: ["2027-03-02"]}}}
      add: [{id: b, duration: 1, resources: [mill]}]
    times: {a: [0, 3], b: [3, 4]}
the rounded pieces of a slowed effort do not run into other work:
  - in:
      activities:
        - id: a
          interruptible: true
          methods: [{steps: [{id: a1, duration: 1, skills: [go]}, {id: a2, effort: 4, any_of: [[bo, ann], [mill, pool]]}]}]
        - {id: b, effort: 1, skills: [go]}
        - {id: c, effort: 4, skills: [ui], max_people: 2, priority: -1, dependencies: [b]}
        - {id: d, duration: 2}
      resources: {ann: {skills: [go, ui]}, bo: {skills: [ui, go]}, mill: 1, pool: 1}
  - in: {now: 1, progress: [{id: a1, status: started}], resources: {ann: 0.8}}
  - in: {now: 1, progress: [{id: d, resume: 3}]}
    rows: {d: {status: started}}
