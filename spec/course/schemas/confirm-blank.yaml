type: boolean
default: false
description: Keeps a blank that would be misgraded.
