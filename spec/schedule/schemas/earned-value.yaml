type: object
description: Progress at now, valued at the costs of the plan that it is compared to.
additionalProperties: false
required: [budget_at_completion, planned_value, earned_value, actual_cost, estimate_at_completion, schedule_variance, cost_variance]
properties:
  budget_at_completion: {type: number}
  planned_value: {type: number, description: The budget of the work that was to be done by now.}
  earned_value: {type: number, description: "Each activity's budget, times its percent_complete."}
  actual_cost: {type: number, description: "Fixed costs times percent_complete, and rates for the time worked."}
  estimate_at_completion: {type: number, description: What the plan now costs.}
  schedule_variance: {type: number, description: Earned less planned.}
  cost_variance: {type: number, description: Earned less actual.}
  spi: {type: number, description: Earned over planned.}
  cpi: {type: number, description: Earned over actual.}
x-advertise: {type: object}
