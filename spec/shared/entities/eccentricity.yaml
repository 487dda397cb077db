type: number
minimum: 0
exclusiveMaximum: 1
description: From 0 (a circle) to below 1. The parent stays at the ellipse's centre; set_orbit puts it at the focus.
