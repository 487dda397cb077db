type: boolean
description: True when the simulator answered and no module was touched.
