type: string
description: The universe's id, from list_universes. A new store holds "sol".
