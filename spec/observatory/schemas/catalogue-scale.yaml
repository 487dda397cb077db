type: object
description: How a real system's measures became the scene's.
additionalProperties: false
required: [unitsPerAU, secondsPerDay, exceptions, notes]
properties:
  unitsPerAU: {type: number, description: Scene units to an astronomical unit.}
  secondsPerDay: {type: number, description: Simulated seconds to a day.}
  exceptions:
    type: array
    description: "The moons of a planet, or the stars of a wide binary, that have a scale of their own."
    items:
      type: object
      x-go-name: ScaleException
      additionalProperties: false
      required: [parentId, unitsPerAU, secondsPerDay]
      properties:
        parentId: {type: string}
        unitsPerAU: {type: number}
        secondsPerDay: {type: number}
  notes: {type: array, items: {type: string}}
