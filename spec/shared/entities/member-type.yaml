type: string
enum: [system, group]
