a near miss of a key:
  - in: {activities: [{id: a, duration: 1, dependancies: []}]}
    fails: [/activities/0, dependencies]
    analysis: {schedule_name: a near miss of a key, infeasible: false}
no activities:
  - in: {}
    fails: [activities]
an unknown id:
  - in: {activities: [{id: design, duration: 1}, {id: b, duration: 1, dependencies: [desing]}]}
    fails: [/activities/1/dependencies/0, '"desing"', did you mean "design"]
    analysis: {at_fault: [b], activities_analyzed: 2}
a duplicate id:
  - in: {activities: [{id: a, duration: 1}, {id: " a", duration: 2}]}
    fails: [/activities/1/id, duplicate, '"a"', /activities/0]
a step that repeats an id from outside:
  - in: {activities: [{id: x, methods: [{steps: [{id: a, duration: 1}]}, {steps: []}]}, {id: a, duration: 2}]}
    fails: [duplicate, /activities/0/methods/0/steps/0]
all faults at once:
  - in:
      activities:
        - {id: " ", duration: 1}
        - {id: none}
        - {id: negative, duration: -1}
        - {id: words, duration: 3 days}
        - {id: month, duration: P1M}
        - {id: dated, duration: 1, release: "2027-01-01"}
        - {id: typo, duration: 1, resources: [crain]}
        - {id: lags, duration: 1, dependencies: [{id: none, lag: 3, max_lag: 2}]}
        - {id: guess, estimate: {optimistic: 5, most_likely: 2, pessimistic: 9}}
        - {id: bare, duration: PT}
      resources: {crane: 1}
    fails: [is blank, needs a duration, is negative, ISO 8601, months, start_date, did you mean "crane", max_lag 2, optimistic <=, /activities/9/duration]
every cycle is named:
  - in:
      activities:
        - {id: free, duration: 1}
        - {id: a, duration: 1, dependencies: [c, free]}
        - {id: b, duration: 1, dependencies: [a]}
        - {id: c, duration: 1, dependencies: [b]}
        - {id: self, duration: 1, dependencies: [self]}
        - {id: m, duration: 0, dependencies: [n]}
        - {id: n, duration: 0, dependencies: [m]}
    fails: ['"a" -> "b" -> "c" -> "a"']
    analysis: {cycles: [[a, b, c], [self], [m, n]], circular_dependencies: 3, infeasible: true}
a loop whose lags do not fit:
  - in:
      activities:
        - {id: a, duration: 2}
        - {id: b, duration: 5, dependencies: [a]}
        - {id: c, duration: 1, dependencies: [b, {id: a, max_lag: 3}]}
    fails: [2 days too long, max_lag 3]
    analysis: {circular_dependencies: 1, infeasible: true}
a step that waits for its own activity:
  - in: {activities: [{id: x, methods: [{steps: [{id: s, duration: 1, dependencies: [x]}]}]}]}
    fails: [Circular]
a cycle through a choice of methods:
  - in:
      activities:
        - {id: x, dependencies: [y], methods: [{steps: [{id: s, duration: 1}]}, {steps: [{id: t, duration: 1}]}]}
        - {id: y, duration: 1, dependencies: [x], effects: {f: true}}
    fails: ['"x" -> "y" -> "x"']
a demand above capacity:
  - in: {activities: [{id: lift, duration: 1, resources: {crane: 3}}], resources: {crane: {capacity: 2}}}
    fails: ['"lift" needs 3 of "crane", whose capacity is 2']
    analysis: {infeasible: true}
a deadline that the links overrun:
  - in:
      activities: [{id: a, duration: 5, release: 1}, {id: other, duration: 2}, {id: b, duration: 5, dependencies: [a]}]
      constraints: {deadline: 8}
    fails: ['"a" -> "b"', release at 1, constraints.deadline (8) by 3 days]
    analysis: {at_fault: [a, b], infeasible: true, critical_path_length: 11}
a deadline that a resource overruns:
  - in:
      activities:
        - {id: a, duration: 5, resources: [crane]}
        - {id: other, duration: 2, resources: [van]}
        - {id: b, duration: 5, resources: [crane]}
      resources: {crane: 1, van: 1}
      constraints: {deadline: 8}
    fails: [No plan exists, '"crane" (capacity 1)', constraints.deadline (8)]
    analysis: {at_fault: [a, b], infeasible: true}
    says: [a plan that ends at 10, "one more of `crane` makes a plan possible, ending at 5"]
a dated deadline:
  - in:
      activities: [{id: a, duration: 6, deadline: "2027-03-05"}]
      constraints: {start_date: "2027-03-01"}
    fails: [the deadline of "a" (2027-03-05T17:00:00) by 1 day]
a budget:
  - in:
      activities: [{id: a, duration: 1, resources: {cash: 6}}, {id: b, duration: 1, resources: {cash: 6}}]
      resources: {cash: {capacity: 10, renewable: false}}
    fails: ['"cash" (capacity 10)']
    analysis: {infeasible: true}
a bad start date:
  - in: {activities: [{id: a, duration: 1}], constraints: {start_date: soon}}
    fails: [start_date]
replanning what is not there:
  - tool: replan_schedule
    in: {now: 1}
    fails: [no plan is stored]
an error keeps the warnings:
  - in: {activities: [{id: a, duration: 2, colour: red}], constraints: {deadline: 1}}
    fails: [constraints.deadline]
    says: [colour]
links both ways without a lag:
  - in: {activities: [{id: a, duration: 2, dependencies: [{id: b, type: SS}]}, {id: b, duration: 3, dependencies: [{id: a, type: SS}]}]}
    fails: [Circular, give the rest max_lag 0]
    analysis: {cycles: [[a, b]]}
conversion finds a loop whose lags do not fit:
  - tool: convert_activities
    in: {activities: [{id: a, duration: 1, dependencies: [{id: b, lag: -1}]}, {id: b, duration: 2, dependencies: [a]}]}
    fails: [Circular, 2 days too long]
conditions that no order meets:
  - in: {activities: [{id: a, duration: 1, requires: {p: true}, effects: {q: true}}, {id: b, duration: 1, requires: {q: true}, effects: {p: true}}]}
    fails: [in no order, '"a" requires p = true']
