type: string
enum: [full, compact, summary, patch]
