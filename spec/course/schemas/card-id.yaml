type: string
minLength: 1
description: A card's id, as cards://all lists it.
