type: string
description: From list_universes, or "sol".
