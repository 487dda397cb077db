type: boolean
default: false
description: Go on though sequences may be lost. Only after a refusal; ask the user.
