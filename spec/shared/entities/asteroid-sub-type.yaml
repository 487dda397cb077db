type: string
enum: [mainBelt, kuiperBelt, generic]
