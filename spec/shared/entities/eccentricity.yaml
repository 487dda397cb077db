type: number
minimum: 0
exclusiveMaximum: 1
description: From 0 (a circle) to below 1.
