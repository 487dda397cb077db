type: object
x-near-miss: refuse
required: [schedule_name, activities]
properties:
  schedule_name: {$ref: schedule-name.yaml}
  activities:
    type: array
    maxItems: 200000
    items: {$ref: activity.yaml}
  resources: {$ref: resources.yaml}
  constraints: {$ref: constraints.yaml}
  domain: {$ref: domain.yaml}
  summaries:
    type: array
    description: Phases that activities name as their parent.
    items: {$ref: summary.yaml}
  detail: {$ref: detail.yaml}
x-advertise:
  type: object
  required: [schedule_name, activities]
  properties:
    schedule_name: {type: string, description: The name that the plan is stored under.}
    activities:
      type: array
      description: The work to plan.
      items:
        type: object
        required: [id]
        properties:
          id: {type: string}
          name: {type: string}
          duration: {anyOf: [{type: number}, {type: string}], description: "Time units, or ISO 8601 (PT2H30M)."}
          effort:
            anyOf: [{type: number}, {type: string}]
            description: "In place of duration: one full-time person's work, shared by its skills, else any_of, else resources. 4 takes 8 at capacity 0.5."
          max_people: {type: integer, description: How many may share the effort.}
          dependencies:
            type: array
            description: Ids of activities or summaries, or links. Lags may be negative.
            items:
              anyOf:
                - {type: string}
                - type: object
                  required: [id]
                  properties:
                    id: {type: string}
                    type: {type: string, enum: [FS, SS, FF, SF]}
                    lag: {anyOf: [{type: number}, {type: string}]}
                    max_lag: {anyOf: [{type: number}, {type: string}]}
                    elapsed: {type: boolean}
          resources:
            description: "{name: amount}, or names for one each."
            anyOf: [{type: object, additionalProperties: {type: number}}, {type: array, items: {type: string}}]
          skills:
            description: "{skill: people}, or skills for one each. The solver picks who; see the row's assignments."
            anyOf: [{type: object, additionalProperties: {type: integer}}, {type: array, items: {type: string}}]
          any_of:
            type: array
            items: {anyOf: [{type: string}, {type: array, items: {type: string}}]}
            description: "Needs any one of these resources; given lists, one from each."
          modes: {type: array, items: {type: object}, description: "[{duration or effort, resources, skills, any_of, cost}]; the solver picks one."}
          release: {anyOf: [{type: number}, {type: string}], description: "Earliest start, in time units or as a date."}
          deadline: {anyOf: [{type: number}, {type: string}], description: Latest end.}
          due: {anyOf: [{type: number}, {type: string}], description: "A soft deadline: lateness times weight is minimised."}
          weight: {type: number}
          priority: {anyOf: [{type: number}, {type: string}], description: "Higher goes first, all else equal. Default 0; or highest, high, medium, low, lowest."}
          cost: {type: number, description: "Fixed, beside its resources' rates."}
          family: {type: string, description: For setup_times.}
          interruptible: {type: boolean, description: May pause for other work; see the row's segments.}
          parent: {type: string, description: A summary's id.}
          project: {type: string}
          estimate: {type: object, description: "{optimistic, most_likely, pessimistic} durations, for P50, P80 and P95 finishes."}
          calendar: {type: object, description: Inherits the project's.}
          elapsed: {type: boolean, description: Ignores calendars.}
          requires: {type: object, description: "While it runs: {fluent: value} or {fluent: {min, max}}."}
          effects: {type: object, description: "At its end: {fluent: value} or {fluent: {add}}."}
          methods:
            type: array
            items: {type: object}
            description: >-
              In place of a duration: [{name, requires, steps: [activities]}], in order of preference; due dates and an objective come first.
              Steps run in turn, unless one depends on another or the method has ordered: false.
          task: {type: string, description: "In place of a duration: an action or task of the domain."}
          args: {type: array, items: {type: string}}
          achieve: {type: object, description: "In place of a duration: {fluent: value} to bring about with the domain."}
    resources:
      type: object
      description: By name. Every resource used must be here.
      additionalProperties:
        anyOf:
          - type: object
            properties:
              capacity: {anyOf: [{type: number}, {type: array, items: {type: object}}], description: "Default 1. [{from, capacity}] if it changes."}
              skills: {type: array, items: {type: string}}
              rate: {type: number, description: Cost of one unit for one time unit.}
              setup_times: {type: object, description: "Changeovers of a one-unit resource: {from family: {to family: time}}."}
              renewable: {type: boolean, description: Default true; false is a budget for the whole plan.}
              calendar: {type: object, description: "As constraints.calendar, which it inherits. Leave goes in holidays."}
          - {type: number}
    summaries:
      type: array
      items: {type: object}
      description: "Phases: [{id, name, parent, dependencies, release, deadline}]. Each binds the activities under it, and is in analysis.phases."
    constraints:
      type: object
      description: Limits and settings for the whole plan.
      properties:
        deadline: {anyOf: [{type: number}, {type: string}]}
        objective:
          type: array
          items: {type: string, enum: [lateness, makespan, cost, setup_time, peak_load]}
          description: 'What to minimise, in order. Default lateness, makespan. ["cost"] with a deadline is the cheapest plan that meets it.'
        level_resources: {type: boolean, description: Default true.}
        time_limit_ms: {type: integer, description: "Without it, a repeatable search of under 2 s."}
        seed: {type: integer}
        start_date: {type: string, description: "ISO 8601. Rows gain dates; work is Monday to Friday, 09:00 to 17:00, by default."}
        time_zone: {type: string}
        time_unit: {type: string, enum: [day, hour, minute], description: Default day.}
        calendar:
          type: object
          description: '{working_days: ["mon"], hours: [["09:00","17:00"]], holidays: [date or {from, to}], ics: iCalendar text of time off}'
        state: {type: object, description: The initial fluents.}
        projects: {type: object, description: "{name: {release, due, weight}}; weighted lateness is minimised."}
        trace: {type: boolean, description: Return the planner's steps.}
    domain:
      type: object
      description: >-
        {actions: [{name, parameters: ["?x"], duration, resources, requires, effects}],
        tasks: [{name, parameters, achieves, methods: [{name, requires, steps: [{task, args} or {achieve}]}]}], goals: {fluent: value}}.
        Fluents may hold variables, as "at(?x)"; a method's requires binds new ones.
    detail: {type: string, enum: [summary, full], description: A plan over 40 KB is cut to its first rows unless this is full.}
examples:
  - schedule_name: blocks
    activities: []
    constraints:
      state: {"block(a)": true, "block(b)": true, "block(c)": true, "on(c)": a, "on(a)": table, "on(b)": table,
        "clear(b)": true, "clear(c)": true, hand: empty}
    domain:
      goals: {"on(a)": b, "on(b)": c}
      actions:
        - name: pickup
          parameters: ["?x"]
          duration: 1
          requires: {"on(?x)": table, "clear(?x)": true, hand: empty}
          effects: {"on(?x)": hand, "clear(?x)": false, hand: "?x"}
        - name: unstack
          parameters: ["?x", "?y"]
          duration: 1
          requires: {"on(?x)": "?y", "clear(?x)": true, "block(?y)": true, hand: empty}
          effects: {"on(?x)": hand, "clear(?x)": false, "clear(?y)": true, hand: "?x"}
        - name: putdown
          parameters: ["?x"]
          duration: 1
          requires: {"on(?x)": hand}
          effects: {"on(?x)": table, "clear(?x)": true, hand: empty}
        - name: stack
          parameters: ["?x", "?y"]
          duration: 1
          requires: {"on(?x)": hand, "clear(?y)": true}
          effects: {"on(?x)": "?y", "clear(?x)": true, "clear(?y)": false, hand: empty}
  - schedule_name: logistics
    activities:
      - {id: piano, achieve: {"at(piano)": farm}}
      - {id: books, task: deliver, args: [books, school]}
    resources: {van: 1, lorry: 1}
    constraints:
      time_unit: hour
      state:
        "at(piano)": depot
        "at(books)": town
        "at(van)": town
        "at(lorry)": depot
        "truck(van)": true
        "truck(lorry)": true
        "road(depot,town)": true
        "road(town,farm)": true
        "road(town,school)": true
    domain:
      actions:
        - name: drive
          parameters: ["?t", "?from", "?to"]
          duration: 3
          resources: ["?t"]
          requires: {"truck(?t)": true, "at(?t)": "?from", "road(?from,?to)": true}
          effects: {"at(?t)": "?to"}
        - name: load
          parameters: ["?p", "?t", "?place"]
          duration: 1
          resources: ["?t"]
          requires: {"truck(?t)": true, "at(?p)": "?place", "at(?t)": "?place"}
          effects: {"at(?p)": "?t"}
        - name: unload
          parameters: ["?p", "?t", "?place"]
          duration: 1
          resources: ["?t"]
          requires: {"at(?p)": "?t", "at(?t)": "?place"}
          effects: {"at(?p)": "?place"}
      tasks:
        - name: travel
          parameters: ["?t", "?to"]
          methods:
            - {name: arrived, requires: {"at(?t)": "?to"}, steps: []}
            - name: one_leg
              requires: {"at(?t)": "?here", "road(?here,?next)": true}
              steps: [{task: drive, args: ["?t", "?here", "?next"]}, {task: travel, args: ["?t", "?to"]}]
        - name: deliver
          parameters: ["?p", "?to"]
          achieves: {"at(?p)": "?to"}
          methods:
            - name: already_loaded
              requires: {"at(?p)": "?t", "truck(?t)": true}
              steps: [{task: travel, args: ["?t", "?to"]}, {task: unload, args: ["?p", "?t", "?to"]}]
            - name: local_truck
              requires: {"at(?p)": "?from", "truck(?t)": true, "at(?t)": "?from"}
              steps: [{task: load, args: ["?p", "?t", "?from"]}, {task: deliver, args: ["?p", "?to"]}]
