type: string
maxLength: 128
description: Makes a retry safe.
x-blank: drop
