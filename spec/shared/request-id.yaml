type: string
minLength: 1
maxLength: 128
description: Any unique text. Repeating a call with the same one returns the first result and changes nothing more.
x-blank: drop
