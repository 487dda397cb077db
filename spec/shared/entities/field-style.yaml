type: string
enum: [thin, moderate, thick, scattered]
