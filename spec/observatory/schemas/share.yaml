type: number
minimum: 0
maximum: 1
