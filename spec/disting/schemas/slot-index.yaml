type: integer
minimum: 0
maximum: 39
description: From 0.
