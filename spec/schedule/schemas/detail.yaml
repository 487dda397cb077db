type: string
description: A plan over 40 KB comes as a summary and its first rows, unless this is full.
enum: [summary, full]
