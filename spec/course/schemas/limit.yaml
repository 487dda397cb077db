type: integer
minimum: 1
maximum: 1000000
description: Most items to return.
