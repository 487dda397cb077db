fluents order what is listed backwards:
  - in:
      activities:
        - {id: paint, duration: 2, requires: {wall: primed}, effects: {wall: painted}}
        - {id: prime, duration: 3, requires: {wall: bare}, effects: {wall: primed}}
        - {id: other, duration: 4}
      constraints: {state: {wall: bare}}
    times: {paint: [3, 5], prime: [0, 3], other: [0, 4]}
    analysis: {optimal: true, critical_path: [prime, paint]}
readers go before what spoils their value, and overlap:
  - in:
      activities:
        - {id: cut, duration: 1, effects: {power: false}}
        - {id: drill, duration: 3, requires: {power: true}}
        - {id: saw, duration: 2, requires: {power: true}}
      constraints: {state: {power: true}}
    times: {cut: [3, 4], drill: [0, 3], saw: [0, 2]}
a reader waits for the quickest provider:
  - in:
      activities:
        - {id: slow, duration: 9, effects: {ready: true}}
        - {id: quick, duration: 1, effects: {ready: true}}
        - {id: go, duration: 2, requires: {ready: true}}
    times: {slow: [0, 9], quick: [0, 1], go: [1, 3]}
an ample counter orders nothing:
  - in:
      activities:
        - {id: a, duration: 3, requires: {fuel: {min: 0.1}}, effects: {fuel: {add: -0.1}}}
        - {id: b, duration: 3, requires: {fuel: {min: 0.1}}, effects: {fuel: {add: -0.1}}}
        - {id: c, duration: 3, requires: {fuel: {min: 0.1}}, effects: {fuel: {add: -0.1}}}
      constraints: {state: {fuel: 0.3}}
    analysis: {makespan: 3, optimal: true}
a short counter waits for a refill:
  - in:
      activities:
        - {id: a, duration: 3, requires: {fuel: {min: 5}}, effects: {fuel: {add: -5}}}
        - {id: b, duration: 3, requires: {fuel: {min: 5}}, effects: {fuel: {add: -5}}}
        - {id: refill, duration: 4, effects: {fuel: {add: 5}}}
      constraints: {state: {fuel: 5}}
    times: {a: [0, 3], b: [4, 7], refill: [0, 4]}
a counter that runs out:
  - in:
      activities:
        - {id: a, duration: 3, requires: {fuel: {min: 5}}, effects: {fuel: {add: -5}}}
        - {id: b, duration: 3, requires: {fuel: {min: 5}}, effects: {fuel: {add: -5}}}
      constraints: {state: {fuel: 8}}
    fails: [No plan exists, requires fuel of at least 5, but it is 3]
    analysis: {infeasible: true}
a misspelt fluent:
  - in: {activities: [{id: a, duration: 1, requires: {permitt: true}}], constraints: {state: {permit: true}}}
    fails: ['"a" requires permitt = true', did you mean "permit"]
adding to a word:
  - in: {activities: [{id: a, duration: 1, effects: {door: {add: 1}}}], constraints: {state: {door: open}}}
    fails: [not a number]
a deadline decides the order of fluents:
  - in:
      activities:
        - {id: a, duration: 2, effects: {oven: hot}}
        - {id: b, duration: 3, effects: {oven: cold}, deadline: 3}
    times: {a: [3, 5], b: [0, 3]}
fluents that overrun a deadline:
  - in:
      activities: [{id: a, duration: 2, effects: {f: true}}, {id: b, duration: 3, requires: {f: true}}]
      constraints: {deadline: 4}
    fails: [because of f]
    analysis: {infeasible: true}
the better order is found:
  - in:
      activities:
        - {id: a, duration: 2, effects: {oven: hot}}
        - {id: b, duration: 3, effects: {oven: cold}}
        - {id: tail, duration: 9, dependencies: [b]}
    analysis: {makespan: 12, optimal: true}
the first method that applies is used:
  - in:
      activities:
        - {id: before, duration: 1}
        - id: trip
          dependencies: [before]
          methods:
            - {name: taxi, requires: {cash: {min: 20}}, steps: [{id: ride, duration: 1}]}
            - {name: bus, steps: [{id: wait, duration: 2}, {id: ride, duration: 3}]}
            - {name: fly, steps: [{id: ride, duration: 1}]}
        - {id: after, duration: 1, dependencies: [trip]}
      constraints: {state: {cash: 5}}
    times: {before: [0, 1], trip: [1, 6], wait: [1, 3], ride: [3, 6], after: [6, 7]}
    rows: {trip: {method: bus, summary: true, duration: 5}, ride: {parent: trip}, after: {parent: null}}
    analysis: {optimal: false}
a method waits for what it requires:
  - in:
      activities:
        - id: dig
          methods:
            - {name: digger, requires: {hired: true}, ordered: false, steps: [{id: north, duration: 1}, {id: south, duration: 2}]}
            - {name: spade, steps: [{id: toil, duration: 9}]}
        - {id: hire, duration: 2, effects: {hired: true}}
    times: {dig: [2, 4], north: [2, 3], south: [2, 4], hire: [0, 2]}
steps that name each other run by their links:
  - in:
      activities:
        - id: x
          release: 1
          resources: [crew]
          effects: {built: true}
          methods: [{steps: [{id: a, duration: 2}, {id: b, duration: 3}, {id: c, duration: 1, dependencies: [a, b]}]}]
        - {id: use, duration: 1, requires: {built: true}}
      resources: {crew: 2}
    times: {x: [1, 5], a: [1, 3], b: [1, 4], c: [4, 5], use: [5, 6]}
    rows: {a: {resources: {crew: 1}, free_float: 1}}
a deadline picks a later method:
  - in:
      activities:
        - {id: x, methods: [{name: slow, steps: [{id: s, duration: 9}]}, {name: quick, steps: [{id: q, duration: 2}]}]}
        - {id: y, duration: 1, dependencies: [s]}
      constraints: {deadline: 5}
    times: {x: [0, 2], q: [0, 2], y: [2, 3]}
a resource picks a later method:
  - in:
      activities:
        - {id: busy, duration: 4, resources: [ann]}
        - {id: x, methods: [{name: big, steps: [{id: b, duration: 1, resources: {ann: 2}}]}, {name: ann, steps: [{id: s, duration: 4, resources: [ann]}]}, {name: hired, steps: [{id: q, duration: 5}]}]}
      resources: {ann: 1}
      constraints: {deadline: 6}
    rows: {x: {method: hired}}
a later activity makes an earlier one backtrack:
  - in:
      activities:
        - id: x
          methods:
            - {name: spend, steps: [{id: buy, duration: 1, effects: {cash: {add: -10}}}]}
            - {name: save, steps: [{id: make, duration: 4}]}
        - {id: y, duration: 1, dependencies: [x], requires: {cash: {min: 5}}}
      constraints: {state: {cash: 10}}
    rows: {x: {method: save}}
no method meets the deadline:
  - in:
      activities: [{id: x, deadline: 1, methods: [{steps: [{id: s, duration: 9}]}, {steps: [{id: q, duration: 2}]}]}]
    fails: [No plan exists, '"x"', by 1 day]
    analysis: {infeasible: true}
no method applies:
  - in:
      activities: [{id: x, methods: [{name: one, requires: {a: 1}, steps: []}, {name: two, requires: {b: {not: false}}, steps: []}]}]
    fails: [(method one) requires a = 1, (method two) requires b other than false]
a method with nothing to do:
  - in:
      activities:
        - {id: a, duration: 2}
        - {id: x, dependencies: [a], methods: [{name: done, requires: {ok: true}, steps: []}, {steps: [{id: s, duration: 5}]}]}
        - {id: b, duration: 1, dependencies: [x]}
      constraints: {state: {ok: true}}
    times: {a: [0, 2], x: [2, 2], b: [2, 3]}
links of every kind reach the steps:
  - in:
      activities:
        - {id: x, methods: [{steps: [{id: a, duration: 2}, {id: b, duration: 3}]}]}
        - {id: with, duration: 1, dependencies: [{id: x, type: SS, lag: 1}]}
        - {id: soon, duration: 1, release: 9, dependencies: [{id: x, max_lag: 1}]}
    times: {x: [0, 8], a: [0, 2], b: [5, 8], with: [1, 2], soon: [9, 10]}
blocks world:
  - example: blocks
    times: {"unstack(c,a)": [0, 1], "putdown(c)": [1, 2], "pickup(b)": [2, 3], "stack(b,c)": [3, 4], "pickup(a)": [4, 5], "stack(a,b)": [5, 6]}
    rows: {"stack(b,c)": {action: stack, args: [b, c]}}
  - in: {now: 2, progress: [{id: "unstack(c,a)", status: done}, {id: "putdown(c)", status: done}]}
    analysis: {changes: []}
  - in: {now: 4, progress: [{id: "pickup(b)", status: failed}]}
    rows: {"putdown(c)": {status: done}}
    analysis: {makespan: 8}
    says: [tried again]
an impossible tower:
  - example: blocks
    in: {activities: [{id: knot, achieve: {"on(a)": b, "on(b)": a}}]}
    fails: ['"knot" requires']
logistics:
  - example: logistics
    times:
      piano: [0, 8]
      "load(piano,lorry,depot)": [0, 1]
      "drive(lorry,depot,town)": [1, 4]
      "drive(lorry,town,farm)": [4, 7]
      "unload(piano,lorry,farm)": [7, 8]
      books: [0, 5]
      "load(books,van,town)": [0, 1]
      "drive(van,town,school)": [1, 4]
      "unload(books,van,school)": [4, 5]
    rows: {"drive(van,town,school)": {parent: books, resources: {van: 1}}}
  - in: {now: 2, progress: [{id: "load(piano,lorry,depot)", status: done, actual_end: 2}, {id: "load(books,van,town)", status: done}, {id: "drive(van,town,school)", status: started}]}
    rows: {piano: {end: 9}, books: {end: 5}}
  - in:
      now: 5
      progress: [{id: books, status: done}, {id: "drive(lorry,depot,town)", status: done}, {id: "drive(lorry,town,farm)", status: failed}]
      constraints: {state: {"road(town, mill)": true, "road(mill,farm)": true}}
    rows: {"drive(lorry,town,farm)": null, "drive(lorry,mill,farm)": {start: 8}, piano: {start: 0, end: 12}, "load(piano,lorry,depot)": {parent: piano, status: done}}
recursion with a counter:
  - in:
      activities: [{id: coats, task: paint}]
      constraints: {state: {left: 3}}
      domain:
        actions: [{name: coat, duration: 2, effects: {left: {add: -1}}}]
        tasks: [{name: paint, methods: [{requires: {left: 0}, steps: []}, {steps: [{task: coat}, {task: paint}]}]}]
    times: {coats: [0, 6], coat: [0, 2], "coat#2": [2, 4], "coat#3": [4, 6]}
a task that only calls itself:
  - in: {activities: [{id: x, task: loop}], domain: {tasks: [{name: loop, methods: [{steps: [{task: loop}]}]}]}}
    fails: [Runaway recursion, loop -> loop]
    analysis: {infeasible: false}
a task that counts for ever, two ways at once:
  - in:
      activities: [{id: x, task: grow}]
      domain:
        actions: [{name: tick, duration: 1, effects: {n: {add: 1}}}]
        tasks: [{name: grow, methods: [{steps: [{task: tick}, {task: grow}]}, {steps: [{task: tick}, {task: tick}, {task: grow}]}]}]
    fails: [Runaway recursion, grow -> grow]
faults in a domain:
  - in:
      activities: [{id: x, task: muve, args: [a]}]
      domain:
        actions: [{name: move, parameters: ["?x"], duration: 1, effects: {"at(?y)": true}}]
        tasks: [{name: t, methods: [{steps: [{task: move}]}]}, {name: u, methods: [{steps: [{task: move, args: ["?z"]}]}]}]
    fails: [/domain/actions/0, "?y is not among", takes 1 args, "?z is not among", did you mean "move"]
goals choose among the activities' methods:
  - in:
      activities: [{id: x, methods: [{name: red, steps: [{id: r, duration: 1, effects: {colour: red}}]}, {name: blue, steps: [{id: b, duration: 2, effects: {colour: blue}}]}]}]
      domain: {goals: {colour: blue}}
    times: {x: [0, 2], b: [0, 2]}
stock enough for all is used at once:
  - in:
      activities:
        - {id: p1, duration: 2, effects: {stock: {add: 1}}}
        - {id: p2, duration: 2, effects: {stock: {add: 1}}}
        - {id: p3, duration: 2, effects: {stock: {add: 1}}}
        - {id: u1, duration: 3, requires: {stock: {min: 1}}, effects: {stock: {add: -1}}}
        - {id: u2, duration: 3, requires: {stock: {min: 1}}, effects: {stock: {add: -1}}}
        - {id: u3, duration: 3, requires: {stock: {min: 1}}, effects: {stock: {add: -1}}}
    analysis: {makespan: 5}
the first method stands though another is quicker:
  - in: {activities: [{id: x, methods: [{name: slow, steps: [{id: s, duration: 9}]}, {name: quick, steps: [{id: t, duration: 2}]}]}]}
    analysis: {makespan: 9, lower_bound: 2, optimal: false}
    says: [optimal for the methods chosen]
the activity listed first keeps its first method, fluents or not:
  - in:
      activities:
        - {id: x, methods: [{name: slow, steps: [{id: s, duration: 4, effects: {p: true}}]}, {name: quick, steps: [{id: s, duration: 1}]}], resources: [r]}
        - {id: z, methods: [{name: slow, steps: [{id: t, duration: 4}]}, {name: quick, steps: [{id: t, duration: 1}]}], resources: [r]}
      resources: {r: 1}
      constraints: {deadline: 6}
    rows: {x: {method: slow}, z: {method: quick}}
a parameter that names a resource stands for nothing else:
  - in:
      activities: []
      resources: {van: 1}
      constraints: {state: {"at(box)": shop, "at(van)": shop}}
      domain:
        goals: {visited: true}
        actions: [{name: drive, parameters: ["?t"], duration: 3, resources: ["?t"], requires: {"at(?t)": shop}, effects: {visited: true}}]
    times: {drive(van): [0, 3]}
actions that nothing calls for:
  - in:
      activities: [{id: a, duration: 2, requires: {lit: true}}]
      domain: {actions: [{name: light, duration: 1, effects: {lit: true}}]}
    fails: [used only for an activity with task or achieve]
changeovers stated as methods yield to due dates:
  - in:
      activities:
        - id: a
          project: a
          methods:
            - {name: same, requires: {mill: alu}, steps: [{id: arun, duration: 1, resources: [mill], requires: {mill: alu}}]}
            - {name: change, steps: [{id: aset, duration: 2, resources: [mill], effects: {mill: alu}}, {id: arun, duration: 1, resources: [mill], requires: {mill: alu}}]}
        - id: c
          project: c
          methods:
            - {name: same, requires: {mill: alu}, steps: [{id: crun, duration: 5, resources: [mill], requires: {mill: alu}}]}
            - {name: change, steps: [{id: cset, duration: 2, resources: [mill], effects: {mill: alu}}, {id: crun, duration: 5, resources: [mill], requires: {mill: alu}}]}
        - id: d
          project: d
          methods:
            - {name: same, requires: {mill: steel}, steps: [{id: drun, duration: 1, resources: [mill], requires: {mill: steel}}]}
            - {name: change, steps: [{id: dset, duration: 2, resources: [mill], effects: {mill: steel}}, {id: drun, duration: 1, resources: [mill], requires: {mill: steel}}]}
        - id: b
          project: b
          methods:
            - {name: same, requires: {mill: steel}, steps: [{id: brun, duration: 1, resources: [mill], requires: {mill: steel}}]}
            - {name: change, steps: [{id: bset, duration: 2, resources: [mill], effects: {mill: steel}}, {id: brun, duration: 1, resources: [mill], requires: {mill: steel}}]}
      resources: {mill: 1}
      constraints: {time_unit: hour, state: {mill: alu}, projects: {a: {due: 1}, b: {due: 4}, c: {due: 20}, d: {due: 20}}}
    analysis: {weighted_lateness: 0, makespan: 12}
    rows: {arun: {end: 1}, brun: {end: 4}}
a due date picks a later method of a domain's task:
  - in:
      activities: [{id: x, task: travel, due: 3}]
      domain:
        actions: [{name: walk, duration: 9}, {name: ride, duration: 3}, {name: fly, duration: 1}]
        tasks: [{name: travel, methods: [{steps: [{task: walk}]}, {steps: [{task: ride}]}, {steps: [{task: fly}]}]}]
    times: {x: [0, 3], ride: [0, 3]}
a replan changes a method for a due date, and then stands:
  - in:
      activities:
        - {id: a, duration: 2}
        - {id: x, dependencies: [a], due: 8, methods: [{name: slow, steps: [{id: s, duration: 5}]}, {name: quick, steps: [{id: q, duration: 2}]}]}
    rows: {x: {method: slow}}
  - in: {now: 2, progress: [{id: a, remaining: 3}]}
    rows: {x: {method: quick, end: 7}}
    says: [instead of "slow"]
  - in: {now: 2}
    analysis: {changes: []}
a step yet to be chosen may spare a changeover:
  - in:
      activities:
        - {id: a, duration: 1, family: alu, resources: [mill]}
        - {id: b, duration: 1, family: steel, resources: [mill]}
        - id: x
          methods:
            - {name: long, steps: [{id: s, duration: 9}]}
            - {name: flush, steps: [{id: f, duration: 1, family: wax, resources: [mill]}]}
      resources: {mill: {setup_times: {alu: {steel: 9}, steel: {alu: 9}}}}
      constraints: {deadline: 3}
    rows: {f: {start: 1}}
the lower bound holds for an order that is later:
  - in:
      activities:
        - {id: a, duration: 2, effects: {oven: hot}, due: 2}
        - {id: b, duration: 3, effects: {oven: cold}}
        - {id: tail, duration: 9, dependencies: [b]}
    analysis: {makespan: 14, weighted_lateness: 0, lower_bound: 12, optimal: true}
a late plan stands if the other methods cannot be used:
  - in:
      activities: [{id: x, task: travel, due: 3}]
      domain:
        actions: [{name: walk, duration: 9}, {name: drive, parameters: ["?car"], duration: 1, resources: ["?car"]}]
        tasks: [{name: travel, methods: [{steps: [{task: walk}]}, {steps: [{task: drive, args: [van]}]}]}]
    times: {x: [0, 9], walk: [0, 9]}
