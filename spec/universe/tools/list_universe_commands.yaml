name: list_universe_commands
title: List universe commands
description: >-
  Lists the 25 command types that send_universe_command takes, by category, each with its purpose, its required
  parameters and an example, and gives recipes for a binary star, a moon, a ring and a belt. With a category, it also
  gives those commands' full schemas, with every optional field. This is a catalogue, not a history.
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
        protoplanetary-disks, nebulae, rings, snapshot. All of them if absent.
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
