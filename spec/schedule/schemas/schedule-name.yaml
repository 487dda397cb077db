type: string
description: The name that the plan is stored under.
minLength: 1
maxLength: 200
pattern: '\S'
