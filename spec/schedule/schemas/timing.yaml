description: >-
  Date constraints and progress, as MS Project and Primavera keep them. Needs constraints.start_date. Dates are ISO 8601
  in the project's local time.
type: object
additionalProperties: false
properties:
  start_after: {type: string, description: "Start no earlier than this. Unlike release, under msproject rules it may be before the plan's start."}
  finish_after: {type: string, description: Finish no earlier than this.}
  start_by: {type: string, description: "Start no later than this. A miss shows as negative float, not as an error."}
  finish_by: {type: string, description: "Finish no later than this. A miss shows as negative float, not as an error."}
  mandatory: {type: boolean, description: start_by and finish_by win over the activity's dependencies.}
  as_late_as_possible: {type: boolean, description: Start as late as its float allows.}
  delay_minutes: {type: number, minimum: 0, maximum: 50000000, description: Clock time to wait once it could start; a levelling delay.}
  fixed_start: {type: string, description: "A start set by hand, whatever the dependencies and the calendar say."}
  fixed_end: {type: string, description: The end that goes with fixed_start; the duration decides by default.}
  actual_start: {type: string, description: When work began.}
  actual_end: {type: string, description: When work ended.}
  remaining_minutes: {type: number, minimum: 0, maximum: 50000000, description: Working time left of work begun.}
  percent_complete: {type: number, minimum: 0, maximum: 100, description: What the row shows of work begun.}
  resume: {type: string, description: The earliest date of the remaining work.}
  pauses:
    description: "Times at which this one activity is not worked on, as [from, to]: a split."
    type: array
    maxItems: 1000
    items: {type: array, minItems: 2, maxItems: 2, items: {type: string}}
  retained_logic: {type: boolean, description: The remaining work still waits for its dependencies.}
  start_milestone: {type: boolean, description: A milestone dated when work next starts rather than when it stops.}
  spans_links: {type: boolean, description: "Lasts from its predecessors to its successors and holds up none: a level of effort."}
  ignore_resource_calendars: {type: boolean, description: Follows its own calendar or the project's alone.}
