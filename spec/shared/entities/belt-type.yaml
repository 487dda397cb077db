type: string
enum: [main, kuiper]
