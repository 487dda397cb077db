type: integer
minimum: 0
description: Refuse the call unless the universe is still at this version.
