type: string
enum: [star, planet, moon, asteroid, comet, lagrangePoint, blackHole]
