type: string
maxLength: 200
description: Or its name, in any case.
