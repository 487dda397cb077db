type: string
maxLength: 200
description: The parameter's name, in any case. "Speed" finds "1:Speed" if that is the only one.
