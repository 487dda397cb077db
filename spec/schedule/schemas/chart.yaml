type: object
description: >-
  A plan to draw. With dates its times are the project's wall clock, in seconds since 1970; without, time units.
additionalProperties: false
required: [plan]
properties:
  plan: {$ref: plan-info.yaml}
  time_unit: {type: string}
  time_zone: {type: string}
  hours: {$ref: "#/$defs/Times", description: "With dates, the first and last time of day at which anyone works."}
  now: {type: number, description: The time up to which progress is known.}
  slip: {type: number, description: "How much later the plan ends than its baseline, in time units."}
  days_off: {$ref: "#/$defs/Periods"}
  rows_total: {type: integer}
  rows:
    type: array
    items:
      type: object
      x-go-name: ChartRow
      additionalProperties: false
      required: [id, name, depth, start, end, duration, float]
      properties:
        id: {type: string}
        name: {type: string}
        depth: {type: integer}
        start: {type: number}
        end: {type: number}
        duration: {type: number}
        float: {type: number}
        summary: {type: boolean}
        critical: {type: boolean}
        done: {type: boolean}
        percent: {type: number, description: Of work that has begun.}
        baseline: {$ref: "#/$defs/Times"}
        slip: {type: number, description: "How much later it ends than in the baseline, in time units."}
        due: {type: number, description: "Its deadline, or else its due date."}
        segments: {$ref: "#/$defs/Periods"}
        setups: {$ref: "#/$defs/Periods"}
        links: {$ref: "#/$defs/Periods", description: "Each is the predecessor's row, the type (FS, SS, FF or SF, from 0), and 1 if it is critical."}
        resources: {type: object, additionalProperties: {type: number}}
        cost: {type: number}
        notes: {type: string}
  resources:
    type: array
    description: Those that are used and renewable. They come with the first rows.
    items:
      type: object
      x-go-name: ChartResource
      additionalProperties: false
      required: [name, capacity, load, leave]
      properties:
        name: {type: string}
        capacity: {$ref: "#/$defs/Periods", description: Each is a time and the capacity from then on.}
        load: {$ref: "#/$defs/Periods", description: "Each is a start, an end and the amount in use."}
        leave: {$ref: "#/$defs/Periods", description: The time off that is not the project's.}
  why:
    type: array
    description: The first 30 steps of the chain that drives the activity's date, from it backwards.
    items: {$ref: driver.yaml}
$defs:
  Times: {type: array, items: {type: number}}
  Periods: {type: array, items: {type: array, items: {type: number}}}
