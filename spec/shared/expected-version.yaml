type: integer
minimum: 0
description: Refuse unless still at this version.
