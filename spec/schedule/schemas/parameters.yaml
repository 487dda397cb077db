type: array
description: Names that begin with a question mark.
uniqueItems: true
items: {type: string, pattern: '^\?[A-Za-z_][A-Za-z0-9_]*$'}
