type: string
minLength: 1
maxLength: 200
description: Any unique text. Repeating the call with it returns the first result, and writes nothing.
x-blank: drop
