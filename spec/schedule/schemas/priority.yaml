description: >-
  A higher number goes first wherever the objective is otherwise equal. The default is 0. The words highest, high,
  medium, low and lowest stand for 2 to -2.
anyOf:
  - {type: number, minimum: -1000000000, maximum: 1000000000}
  - {type: string}
