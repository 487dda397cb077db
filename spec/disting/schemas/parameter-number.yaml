type: integer
minimum: 0
maximum: 32767
description: The parameter's number. Give this or parameter_name, not both.
