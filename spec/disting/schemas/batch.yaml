description: What became of each entry of set_multiple_parameters.
type: object
required: [slot_index, applied_count, results]
properties:
  slot_index: {type: integer}
  applied_count: {type: integer}
  results:
    type: array
    items:
      x-go-name: BatchEntry
      type: object
      required: [status]
      properties:
        status:
          x-go-name: WriteStatus
          type: string
          enum: [applied, invalid, refused, unconfirmed, not_sent, sent, rolled_back]
          description: >-
            refused: the module kept its value. unconfirmed: sent, but not read back. sent: sent once and read back as it
            was, as a button is. rolled_back: put back, because a later entry failed.
        parameter_number: {type: integer}
        parameter_name: {type: string}
        value: {type: number, description: As read back.}
        previous_value: {type: number}
        suffix: {type: string}
        text: {type: string}
        is_enum: {type: boolean}
        enum_values: {type: array, items: {type: string}}
        enum_value: {type: string}
        error: {type: string}
