type: string
enum: [success, error]
