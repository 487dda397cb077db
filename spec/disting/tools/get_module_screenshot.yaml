name: get_module_screenshot
title: See the module's screen
description: >-
  Returns the disting NT's screen as a PNG.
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
      description: Times 256 × 64 pixels.
examples:
  - input: {}
