type: object
x-near-miss: refuse
properties:
  deadline: {$ref: moment.yaml, description: The latest end of the whole plan. A date means the end of that day.}
  objective:
    type: array
    description: What to minimise, most important first. By default lateness, then makespan. The goals that it names choose among methods too.
    uniqueItems: true
    items: {type: string, x-go-name: Objective, enum: [lateness, makespan, cost, setup_time, peak_load]}
  level_resources: {type: boolean, default: true, description: "If false, capacities are not enforced, and overloads are only reported."}
  time_limit_ms:
    type: integer
    minimum: 1
    maximum: 600000
    description: How long to search. Without it the search is bounded by work, so a request always gives the same plan, within 2 s.
  seed: {type: integer, default: 0, description: Seeds the search and the simulation.}
  start_date: {type: string, description: "An ISO 8601 date, or date and time. With it rows have dates, and work follows calendars."}
  status_date: {type: string, description: The date up to which an imported plan has its progress. A replan's now takes its place.}
  time_zone: {type: string, description: An IANA name such as Europe/Berlin.}
  time_unit:
    type: string
    x-go-name: TimeUnit
    enum: [day, hour, minute]
    default: day
  calendar: {$ref: calendar.yaml}
  calendars:
    type: object
    description: Calendars that others name as their base.
    additionalProperties: {$ref: calendar.yaml}
  hours_per_day: {type: number, exclusiveMinimum: 0, maximum: 24, description: The hours in a day of work. By default those of the project's calendar.}
  rules:
    type: string
    x-go-name: Rules
    description: Follow that tool's conventions for dates and floats.
    enum: [msproject, primavera]
  state: {$ref: state.yaml}
  projects:
    type: object
    description: The projects that activities name. The plan minimises their weighted lateness.
    additionalProperties: {$ref: project.yaml}
  trace: {type: boolean, description: Return what the planner did in analysis.trace.}
