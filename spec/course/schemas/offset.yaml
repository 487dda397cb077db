type: integer
minimum: 0
maximum: 1000000000
description: Items to skip.
