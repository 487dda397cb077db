type: string
minLength: 1
description: From cards://all.
