type: string
description: The URI of the next page, if there is one.
