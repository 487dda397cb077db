type: string
minLength: 1
maxLength: 200
description: A repeat with it writes nothing.
x-blank: drop
