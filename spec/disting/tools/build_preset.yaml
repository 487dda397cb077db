name: build_preset
title: Build a whole patch
description: >-
  Builds a whole disting NT patch as one undoable edit, replacing the preset. On any failure the old one is put back.
  Put sources before what they feed. Does not save.
annotations: {readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false}
input:
  type: object
  additionalProperties: false
  required: [slots]
  properties:
    name: {type: string, maxLength: 200, description: The preset's. Optional with append.}
    slots:
      type: array
      maxItems: 40
      items: {$ref: ../schemas/patch-slot.yaml}
      description: In running order.
      x-advertise:
        type: array
        description: In running order.
        items:
          type: object
          required: [algorithm]
          properties:
            algorithm: {type: string}
            name: {type: string}
            specifications: {type: array, items: {type: integer}}
            parameters: {type: object, additionalProperties: true, description: '{"Frequency": "1.2 kHz"}'}
            mappings: {type: object, additionalProperties: true, description: '{"Frequency": {cv, midi}}, as in set_parameter_mapping.'}
    connections:
      type: array
      maxItems: 256
      items: {type: string, maxLength: 200}
      x-blank: drop
      description: Such as "LFO output to Filter frequency", "VCO to Filter to Output 1". Free buses are chosen.
    append: {type: boolean, default: false, description: Keep the current slots.}
    dry_run: {type: boolean, default: false, description: Only check.}
    confirm: {$ref: ../schemas/confirm.yaml}
    requestId: {$ref: ../schemas/request-id.yaml}
output:
  x-go-name: BuildResult
  $ref: ../schemas/outcome.yaml
  required: [data]
  properties:
    data:
      x-go-name: Built
      type: object
      required: [preset_name, algorithms, connections]
      properties:
        preset_name: {type: string}
        algorithms: {type: array, items: {$ref: ../schemas/algorithm.yaml}, description: By slot.}
        connections:
          type: array
          description: What was connected, in the module's own names. A stereo pair has two.
          items:
            x-go-name: Connection
            type: object
            required: [from, to, bus]
            properties:
              from: {type: string}
              to: {type: string}
              bus: {type: string}
        dry_run: {type: boolean}
        unchecked:
          type: array
          items: {type: string}
          description: After a dry run, the slots whose parameters a module can describe only once they are added.
examples:
  - input:
      name: Wobble
      slots:
        - {algorithm: LFO, parameters: {Speed: 7.5 Hz}}
        - {algorithm: Oscillator, parameters: {Waveform: Square}}
        - {algorithm: Filter, parameters: {Frequency: 1.2 kHz}, mappings: {Frequency: {cv: {delta: 800}}}}
      connections: [Oscillator to Filter, LFO output to Filter frequency, Filter to Output 1]
