type: object
description: Replaces ALL asteroid and Kuiper belts. To add one, send the existing ones with it.
x-attributes: {category: small-body-fields}
additionalProperties: false
required: [type, fields]
properties:
  type: {type: string, const: setSmallBodyFields}
  fields:
    type: object
    description: Every field that the universe is to have, by id.
    additionalProperties: {$ref: ../entities/field.yaml}
examples:
  - type: setSmallBodyFields
    fields:
      main-belt: {id: main-belt, systemId: sun, hostStarId: sun, beltType: main, regionLabel: Main Belt,
        innerRadius: 29, outerRadius: 34, thickness: 0.8, particleCount: 2400, baseColor: "#8B7355",
        highlightColor: "#C4A882", opacity: 0.8, brightness: 1, clumpiness: 0.3, rotationSpeedMultiplier: 1,
        isIcy: false, seed: 1, style: moderate}
