type: string
enum: [body, group, field, disk, nebula, belt]
