type: integer
minimum: 0
maximum: 32767
description: Its number.
