type: object
required: [x, "y", z]
properties:
  x: {type: number}
  "y": {type: number}
  z: {type: number}
