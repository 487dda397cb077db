// Package sysex is the disting NT's wire format, for both ends of the cable.
//
// A [Scanner] cuts a MIDI byte stream into [Frame]s. A client encodes a [Query]
// or a [Command] with [Encode] and reads the answer with [DecodeReply]; a module
// does the reverse with [DecodeRequest] and [EncodeReply].
package sysex

const (
	frameStart = 0xF0
	frameEnd   = 0xF7
	realTime   = 0xF8
	statusBit  = 0x80

	// header is the maker's id and the product's.
	header = "\x00\x21\x27\x6D"

	// MaxID is the highest SysEx ID that a module can be set to.
	MaxID = 126

	// usualFrame is room for most replies.
	usualFrame = 64
	// maxFrame bounds memory on a stream that never ends its frame. It is twice a screenshot.
	maxFrame = 32 << 10
	// maxCardFrame is the same for the SD card, which sends a file in one frame.
	maxCardFrame = 2*MaxFileBytes + 16
)

// Op is a command byte. Its meaning depends on the direction in which it travels.
type Op byte

// Frame is one message to or from a module.
type Frame struct {
	ID      byte
	Op      Op
	Payload []byte
}

// Bytes returns the frame as it is sent.
func (f Frame) Bytes() []byte {
	out := make([]byte, 0, len(header)+len(f.Payload)+4)
	out = append(out, frameStart)
	out = append(out, header...)
	out = append(out, f.ID, byte(f.Op))
	out = append(out, f.Payload...)
	return append(out, frameEnd)
}

// Scanner finds the frames of one module in a MIDI stream, however it is cut
// into reads and whatever else it carries.
type Scanner struct {
	ID byte

	inFrame bool
	body    []byte
}

// Feed takes the next bytes of the stream, and returns the frames that they complete.
func (s *Scanner) Feed(data []byte) []Frame {
	var frames []Frame
	for _, b := range data {
		switch {
		case b >= realTime:
		case b == frameStart:
			s.inFrame, s.body = true, s.body[:0]
		case !s.inFrame:
		case b < statusBit:
			s.inFrame = s.admits(b)
			if n := len(s.body); n == cap(s.body) && n >= maxFrame {
				// A file outgrows its buffer a few times, not dozens.
				s.body = append(make([]byte, 0, min(8*n, maxCardFrame+1)), s.body...)
			}
			s.body = append(s.body, b)
		default:
			s.inFrame = false
			if at := len(header) + 1; b == frameEnd && len(s.body) > at {
				frames = append(frames, Frame{ID: s.ID, Op: Op(s.body[at]), Payload: s.body[at+1:]})
				s.body = make([]byte, 0, usualFrame)
			}
		}
	}
	return frames
}

// Partial returns how many bytes have come of a frame of this module that has not ended yet.
func (s *Scanner) Partial() int {
	if !s.inFrame || len(s.body) <= len(header) {
		return 0
	}
	return len(s.body)
}

func (s *Scanner) admits(b byte) bool {
	switch at := len(s.body); {
	case at < len(header):
		return b == header[at]
	case at == len(header):
		return b == s.ID
	default:
		return at < maxFrame || at < maxCardFrame && Op(s.body[len(header)+1]) == OpCard
	}
}
