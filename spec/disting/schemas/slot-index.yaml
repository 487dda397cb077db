type: integer
minimum: 0
maximum: 39
description: The slot, counted from 0 (the module's screen counts from 1).
