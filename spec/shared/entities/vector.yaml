type: object
x-near-miss: keep
required: [x, "y", z]
properties:
  x: {type: number}
  "y": {type: number}
  z: {type: number}
