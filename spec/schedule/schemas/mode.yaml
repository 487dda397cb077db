type: object
description: One way to do an activity, with a duration or an effort. Its resources, skills, any_of and cost add to the activity's own.
x-near-miss: refuse
properties:
  duration: {$ref: span.yaml}
  effort: {$ref: span.yaml, description: "In place of a duration, the work for one person at full capacity."}
  max_people: {type: integer, minimum: 1, maximum: 1000, description: "With effort, how many may share it. By default the activity's."}
  resources: {$ref: demand.yaml}
  skills: {$ref: skills.yaml}
  any_of:
    type: array
    description: Resources of which one is needed, or several such lists for one from each.
    items: {$ref: choice.yaml}
  cost: {type: number, minimum: 0, maximum: 1000000000000, description: A fixed cost that adds to the activity's own.}
  required_resources: {$ref: demand.yaml, description: Another spelling of resources.}
