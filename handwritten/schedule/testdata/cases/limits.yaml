the longest time:
  - in: {activities: [{id: a, duration: 1.0e+15}]}
    analysis: {makespan: 1.0e+15}
times past the longest:
  - in:
      activities:
        - {id: a, duration: 1.1e+15}
        - {id: b, duration: 1, dependencies: [{id: a, lag: -1.2e+15}]}
        - {id: c, duration: 1, release: 1.3e+15}
    fails: [1.1e+15 is longer than the limit of 1e+15, 1.2e+15 is longer than the limit, 1.3e+15 is later than the limit]
the greatest amount:
  - in: {activities: [{id: a, duration: 1, resources: {r: 4398046511104}}, {id: b, duration: 1, resources: {r: 1}}], resources: {r: 4398046511104}}
    analysis: {makespan: 2}
amounts past the greatest:
  - in: {activities: [{id: a, duration: 1, resources: {r: 4398046511105}}], resources: {r: 4398046511105}}
    fails: [/resources/r/capacity, /activities/0/resources, over the limit of 4398046511104]
a time limit past ten minutes:
  - in: {activities: [], constraints: {time_limit_ms: 600001}}
    fails: [/constraints/time_limit_ms, "600000"]
decimals that are kept:
  - in:
      activities: [{id: a, duration: 0.100000000001, resources: {r: 0.500001}, project: p}, {id: b, duration: 0.2, resources: {r: 0.5}}]
      resources: {r: 1}
      constraints: {projects: {p: {due: 0, weight: 1.001}}}
    analysis: {makespan: 0.300000000001, warnings: []}
decimals that are rounded:
  - in:
      activities: [{id: a, duration: 0.1000000000001, resources: {r: 0.5000001}, project: p}, {id: b, duration: 0.2, resources: {r: 0.5}}]
      resources: {r: 1}
      constraints: {projects: {p: {due: 0, weight: 1.0001}}}
    analysis: {makespan: 0.2}
    says: [times such as 0.1000000000001 were rounded to multiples of 1e-12, multiples of 1e-06, multiples of 0.001]
long times keep fewer decimals:
  - in: {activities: [{id: a, duration: 1.0e+12}, {id: b, duration: 0.0016}]}
    rows: {b: {end: 0.002}}
    says: [rounded to multiples of 0.001]
