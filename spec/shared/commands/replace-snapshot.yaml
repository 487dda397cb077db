type: object
description: Replaces everything in the universe but its time.
x-attributes: {category: snapshot}
additionalProperties: false
required: [type, snapshot]
properties:
  type: {type: string, const: replaceSnapshot}
  snapshot: {$ref: ../snapshot.yaml}
examples:
  - type: replaceSnapshot
    snapshot:
      stars:
        vega: {id: vega, name: Vega, bodyType: star, parentId: null, children: [], mass: 2100, radius: 3.5,
          color: "#CAD7FF", orbitalDistance: 0, orbitalSpeed: 0, orbitalPhase: 0}
      rootIds: [vega]
