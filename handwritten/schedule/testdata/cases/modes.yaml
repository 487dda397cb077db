a mode has its own skills and choices:
  - in:
      activities:
        - id: weld
          modes: [{duration: 3, skills: {tig: 2}}, {duration: 2, skills: [tig], any_of: [robot]}]
      resources: {ann: {skills: [tig]}, bob: {skills: [tig], rate: 1}, robot: 1}
    times: {weld: [0, 2]}
    rows: {weld: {mode: 1, assigned: robot, assignments: [{resource: ann, skill: tig}, {resource: robot}]}}
    analysis: {optimal: true}
  - in: {now: 0, resources: {robot: 0}}
    times: {weld: [0, 3]}
    rows: {weld: {mode: 0, resources: {ann: 1, bob: 1}}}
  - in: {now: 1, progress: [{id: weld, status: started}], resources: {robot: 1}}
    times: {weld: [0, 3]}
    rows: {weld: {mode: 0, remaining: 2}}
a mode's needs add to the activity's:
  - in:
      activities:
        - id: a
          skills: [go]
          any_of: [van, bus]
          resources: {power: 0.1}
          cost: 1
          modes: [{duration: 1, skills: [go], any_of: [van, bike], resources: {power: 0.2}, cost: 2}]
      resources: {ann: {skills: [go]}, bob: {skills: [go]}, van: 1, bus: 0, bike: 1, power: 0.3}
    rows: {a: {mode: 0, cost: 3, resources: {ann: 1, bob: 1, van: 1, bike: 1, power: 0.3}}}
    analysis: {warnings: []}
a mode has an effort in place of a duration:
  - in:
      activities:
        - id: dig
          modes: [{effort: 12, skills: [spade], max_people: 3}, {duration: 5, resources: [digger]}]
      resources: {crew: {capacity: 3, skills: [spade]}, digger: 1}
    times: {dig: [0, 4]}
    rows: {dig: {mode: 0, resources: {crew: 3}}}
  - in: {now: 1, progress: [{id: dig, percent_complete: 50}]}
    times: {dig: [0, 3]}
  - in: {now: 1}
    analysis: {changes: [], version: 2}
progress counts in the row's mode, after one that has several crews:
  - in:
      activities:
        - id: dig
          max_people: 2
          modes: [{effort: 12, skills: [spade]}, {duration: 4, resources: [digger]}]
      resources: {crew: {capacity: 3, skills: [spade]}, digger: 1}
    rows: {dig: {mode: 1, duration: 4}}
    analysis: {warnings: []}
  - in: {now: 1, progress: [{id: dig, percent_complete: 50}]}
    times: {dig: [0, 3]}
the effort of a mode follows its crew's capacity:
  - in:
      activities: [{id: a, modes: [{duration: 9}, {effort: 4, resources: [ann]}]}]
      resources: {ann: {capacity: [{capacity: 1}, {from: 2, capacity: 0.5}]}}
    times: {a: [0, 6]}
  - in: {now: 1, progress: [{id: a, status: started}], resources: {ann: {capacity: [{from: 2, capacity: 0.25}]}}}
    times: {a: [0, 10]}
faults in modes:
  - in:
      activities:
        - {id: a, modes: [{duration: 1, effort: 1}, {resources: [ann]}, {duration: 1, skills: [golng]}, {effort: 1, any_of: [anne]}]}
        - {id: b, effort: 1, modes: [{duration: 1}]}
        - {id: c, skills: [sql], modes: [{duration: 1}, {effort: 2, skills: {golang: 2}, max_people: 1}]}
      resources: {ann: {skills: [golang, sql]}}
    fails:
      - '/activities/0/modes/0: activity "a": mode 0: give it either a duration or an effort'
      - "mode 1: give it either"
      - '/activities/0/modes/2: activity "a": mode 2: it needs the skill "golng"'
      - 'mode 3: it uses "anne"'
      - with modes each of those gives its own
      - '/activities/2/modes/1: activity "c": mode 1: max_people is 1, but it asks for 3'
  - tool: schedule_activities
    in:
      activities: [{id: a, max_people: 600, modes: [{effort: 1, skills: [go]}, {effort: 2, skills: [go]}]}]
      resources: {crowd: {capacity: 600, skills: [go]}}
    fails: [/activities/0/modes, limit of 1000]
  - tool: schedule_activities
    in: {activities: [{id: a, modes: [{duration: 1, max_people: 2}]}]}
    says: ["in mode 0, max_people has no effect"]
