x-go-name: MIDIType
type: string
enum: [cc, note_momentary, note_toggle, cc_14bit_low_first, cc_14bit_high_first, pitch_bend, channel_pressure]
