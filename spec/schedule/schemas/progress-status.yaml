type: string
enum: [done, started, failed]
