type: object
description: The planner's input, as convert_activities returns it.
additionalProperties: false
required: [schedule_name, domain, initial_state, goals, options]
properties:
  schedule_name: {$ref: schedule-name.yaml}
  domain:
    type: object
    description: What can be done, and with what.
    additionalProperties: false
    required: [activities]
    properties:
      activities:
        type: array
        maxItems: 200000
        items: {$ref: activity.yaml}
      resources:
        type: object
        additionalProperties: {$ref: resource.yaml}
      actions:
        type: array
        items: {$ref: action.yaml}
      tasks:
        type: array
        items: {$ref: task.yaml}
      summaries:
        type: array
        items: {$ref: summary.yaml}
  initial_state: {$ref: state.yaml}
  goals:
    type: object
    additionalProperties: false
    required: [complete]
    properties:
      complete:
        type: array
        description: The activities to complete. Those that they depend on are planned too.
        items: {type: string}
      achieve: {$ref: conditions.yaml, description: What must hold at the end.}
  options: {$ref: constraints.yaml}
  history: {$ref: history.yaml}
  detail: {$ref: detail.yaml}
x-advertise:
  type: object
  description: The planner's input, as convert_activities returns it.
  required: [schedule_name, domain, initial_state, goals, options]
  properties:
    schedule_name: {type: string}
    domain: {type: object, description: "{activities, resources, actions, tasks}"}
    initial_state: {type: object}
    goals: {type: object, description: "{complete: [ids], achieve: {fluent: value}}"}
    options: {type: object, description: The constraints of schedule_activities.}
    detail: {type: string, enum: [summary, full]}
