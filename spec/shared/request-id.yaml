type: string
minLength: 1
maxLength: 128
x-blank: drop
description: Any unique text; a repeat returns the first result.
