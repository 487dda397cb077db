type: string
maxLength: 128
description: Any unique text. Repeating the call with the same requestId returns the first result and edits nothing.
x-blank: drop
