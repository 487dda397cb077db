type: object
description: Scene units and degrees. Those left out are 0, but for the period, which stays.
additionalProperties: false
required: [a]
properties:
  a: {type: number, exclusiveMinimum: 0, description: Semi-major axis.}
  e: {type: number, minimum: 0, exclusiveMaximum: 1, description: Eccentricity.}
  i: {type: number, description: Inclination.}
  node: {type: number, description: Longitude of the ascending node.}
  argPeriapsis: {type: number, description: Argument of periapsis.}
  meanAnomaly: {type: number, description: At time 0.}
  period: {type: number, exclusiveMinimum: 0, description: Simulated seconds.}
