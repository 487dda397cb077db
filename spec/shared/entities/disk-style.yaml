type: string
enum: [thin, moderate, thick, extreme]
