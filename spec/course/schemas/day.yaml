type: [integer, "null"]
description: A day, counted from 1, or null for not within the simulation.
