type: string
enum: [generator, filter, unknown]
