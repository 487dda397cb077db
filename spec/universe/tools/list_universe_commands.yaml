name: list_universe_commands
title: List universe commands
description: >-
  Lists the 25 commands of send_universe_command, each with its purpose and an example, and recipes for a binary star,
  moon, ring, belt and comet. With a category, also their full schemas. A catalogue, not a history.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [universeId]
  properties:
    universeId: {$ref: ../../shared/universe-id.yaml}
    category:
      type: string
      description: >-
        One of simulation, star-crud, star-hierarchy, group-crud, group-hierarchy, small-body-fields,
        protoplanetary-disks, nebulae, rings, snapshot.
output:
  type: object
  additionalProperties: false
  required: [commandTypes, categories, recipes]
  properties:
    commandTypes: {type: array, items: {type: string}, description: "Every command type, whatever the category."}
    categories: {type: array, items: {$ref: ../schemas/category.yaml}}
    recipes:
      type: array
      items: {$ref: ../schemas/recipe.yaml}
      x-advertise:
        type: array
        items:
          type: object
          required: [name, description, commands]
          properties:
            name: {type: string}
            description: {type: string}
            commands: {type: array, items: {type: object}}
examples:
  - description: Every command, and the recipes.
    input: {universeId: sol}
  - description: Every field of a ring.
    input: {universeId: sol, category: rings}
