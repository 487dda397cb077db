$ref: body-patch.yaml
x-blanks: drop
description: A star, planet, moon or any other body.
required: [id, name, parentId, children, mass, radius, color, orbitalDistance, orbitalSpeed, orbitalPhase]
