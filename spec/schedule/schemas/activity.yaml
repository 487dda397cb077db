type: object
description: A piece of work. It has a duration, an effort, modes, methods, a task or something to achieve.
x-near-miss: refuse
required: [id]
properties:
  id: {type: string, maxLength: 500, description: Unique in the plan.}
  name: {type: string}
  notes: {type: string}
  note: {type: string, description: Another spelling of notes.}
  duration: {$ref: span.yaml}
  effort: {$ref: span.yaml, description: "In place of a duration, the work for one person at full capacity. The duration follows from who does it."}
  max_people: {type: integer, minimum: 1, maximum: 1000, description: "With effort, how many may share it. By default as many as it asks for."}
  dependencies:
    type: array
    description: Predecessors, as ids or links.
    items: {$ref: dependency.yaml}
  resources: {$ref: demand.yaml}
  required_resources: {$ref: demand.yaml, description: Another spelling of resources.}
  any_of:
    type: array
    description: Resources of which one is needed, or several such lists for one from each. The row's `assignments` say which.
    items: {$ref: choice.yaml}
  skills: {$ref: skills.yaml}
  modes:
    type: array
    description: Ways to do the work, of which the solver picks one.
    items: {$ref: mode.yaml}
  release: {$ref: moment.yaml, description: The earliest start.}
  deadline: {$ref: moment.yaml, description: The latest end. A date means the end of that day.}
  due: {$ref: moment.yaml, description: "When it should end. Unlike a deadline it may be missed, and lateness is minimised."}
  due_date: {$ref: moment.yaml, description: Another spelling of due.}
  weight: {type: number, minimum: 0, maximum: 1000000, default: 1, description: The cost of each time unit after `due`.}
  priority: {$ref: priority.yaml}
  family: {type: string, description: "What a machine must be set up for, as in a resource's `setup_times`."}
  cost: {type: number, minimum: 0, maximum: 1000000000000, description: "A fixed cost, beside that of its resources."}
  interruptible: {type: boolean, description: It may pause for other work. The row's `segments` say when it runs.}
  project: {type: string, description: The project that it belongs to.}
  estimate: {$ref: estimate.yaml}
  elapsed: {type: boolean, description: The duration ignores calendars.}
  calendar: {$ref: calendar.yaml}
  timing: {$ref: timing.yaml}
  parent: {type: string, description: The id of one of the request's summaries.}
  requires: {$ref: conditions.yaml, description: What must hold from its start to its end.}
  effects:
    type: object
    description: "What holds once it ends: {fluent: value} or {fluent: {add}}."
    additionalProperties: {$ref: effect.yaml}
  methods:
    type: array
    description: In place of a duration, ways to break it into steps, in order of preference. Deadlines, due dates and an objective that is named come before that order.
    items: {$ref: method.yaml}
  task: {type: string, description: "In place of a duration, the name of an action or task of the domain."}
  args:
    type: array
    description: The arguments of `task`.
    items: {type: string}
  achieve: {$ref: conditions.yaml, description: "In place of a duration, fluents to bring about with the domain's tasks and actions."}
