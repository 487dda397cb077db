name: get_module_screenshot
title: See the module's screen
description: Returns what the disting NT's screen shows, as a PNG. Over DIN MIDI it takes about five seconds.
annotations: {readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  properties:
    scale:
      type: integer
      minimum: 1
      maximum: 8
      default: 3
      description: How many times to enlarge the screen's 256 × 64 pixels, 1 to 8; 3 by default.
examples:
  - input: {}
