type: object
description: Advances the simulated time. The editor keeps its own clock.
x-attributes: {category: simulation}
additionalProperties: false
required: [type, dt]
properties:
  type: {type: string, const: tick}
  dt: {type: number, description: Seconds; negative rewinds.}
examples:
  - type: tick
    dt: 10
