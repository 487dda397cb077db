$ref: body-patch.yaml
x-blanks: drop
description: The body. Its id and children are ignored; orbitalPhase is 0 if absent.
required: [name, parentId, mass, radius, color, orbitalDistance, orbitalSpeed]
