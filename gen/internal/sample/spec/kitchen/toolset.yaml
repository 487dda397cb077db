title: Kitchen
failure:
  type: object
  required: [ok, error]
  properties:
    ok: {const: false}
    error: {type: string}
flags:
  - {name: ovens, type: integer, default: 2, description: Ovens in the kitchen.}
limits:
  - {name: dishes, value: 3, description: Dishes in one order.}
