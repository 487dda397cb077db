type: array
maxItems: 3
items: {type: integer, minimum: -32768, maximum: 32767}
description: In search_algorithms' order.
