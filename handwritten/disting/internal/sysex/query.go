package sysex

import (
	"bytes"
	"fmt"
)

// The queries. Each is answered by the [Reply] named beside it.
const (
	AskScreen         Op = 0x01 // Screen
	AskVersion        Op = 0x22 // Version
	AskLibrarySize    Op = 0x30 // Count
	AskAlgorithm      Op = 0x31 // Algorithm
	AskSlot           Op = 0x40 // Slot
	AskPresetName     Op = 0x41 // Text
	AskParameterCount Op = 0x42 // Count
	AskParameter      Op = 0x43 // Parameter
	AskValues         Op = 0x44 // Values
	AskValue          Op = 0x45 // Value
	AskUnits          Op = 0x48 // Strings
	AskLabels         Op = 0x49 // Strings
	AskMapping        Op = 0x4B // Mapping
	AskText           Op = 0x50 // Text
	AskPages          Op = 0x52 // Pages
	AskGoverned       Op = 0x55 // Numbers
	AskPaths          Op = 0x56 // Paths
	AskSlotCount      Op = 0x60 // SlotCount
	AskRouting        Op = 0x61 // Routing
	AskLoad           Op = 0x62 // Load
)

// Two replies have a byte of their own, which in the other direction means add and remove.
const (
	replyVersion Op = 0x32
	replyScreen  Op = 0x33
)

// Request is a [Query], a [Command] or a [CardRequest].
type Request interface {
	op() Op
	layout(*coder)
}

// Query asks the module something. It changes nothing, so it is safe to repeat.
type Query struct {
	Op   Op
	Slot int
	// Number is a parameter's, or for [AskAlgorithm] an index into the library.
	Number int
}

// fields says what a query carries, and its reply echoes.
func (op Op) fields() (slot, number, isQuery bool) {
	switch op {
	case AskScreen, AskVersion, AskLibrarySize, AskPresetName, AskUnits, AskPaths, AskSlotCount, AskLoad:
		return false, false, true
	case AskAlgorithm:
		return false, true, true
	case AskSlot, AskParameterCount, AskValues, AskPages, AskRouting:
		return true, false, true
	case AskParameter, AskValue, AskLabels, AskMapping, AskText, AskGoverned:
		return true, true, true
	default:
		return false, false, false
	}
}

func (q *Query) op() Op { return q.Op }

func (q *Query) layout(c *coder) {
	slot, number, _ := q.Op.fields()
	if slot {
		c.u7(&q.Slot)
	}
	if number {
		c.s16(&q.Number)
	}
}

// Encode returns the frame that carries a request to the module with that id.
func Encode(id byte, request Request) (Frame, error) {
	var c coder
	request.layout(&c)
	return Frame{ID: id, Op: request.op(), Payload: c.data}, c.err
}

// DecodeRequest reads a frame that was sent to a module.
func DecodeRequest(frame Frame) (Request, error) {
	request := Request(newCommand(frame.Op))
	if _, _, isQuery := frame.Op.fields(); isQuery {
		request = &Query{Op: frame.Op}
	} else if frame.Op == OpCard {
		request = &CardRequest{}
	}
	if request == nil {
		return nil, fmt.Errorf("unknown command %02X", byte(frame.Op))
	}
	c := coder{reading: true, data: frame.Payload}
	request.layout(&c)
	return request, c.err
}

// EncodeReply returns the frame in which a module answers q.
func EncodeReply(id byte, q Query, reply Reply) (Frame, error) {
	var c coder
	q.layout(&c)
	reply.layout(&c)
	frame := Frame{ID: id, Op: q.Op, Payload: c.data}
	switch q.Op {
	case AskVersion:
		frame.Op = replyVersion
	case AskScreen:
		frame.Op = replyScreen
	}
	return frame, c.err
}

// Answered returns the query that a frame from a module answers, and the body
// to give to [DecodeReply]. A query that a MIDI loop has sent back answers nothing.
func Answered(frame Frame) (q Query, body []byte, ok bool) {
	switch q.Op = frame.Op; q.Op {
	case replyVersion:
		q.Op = AskVersion
	case replyScreen:
		q.Op = AskScreen
	case AskVersion, AskScreen:
		return Query{}, nil, false
	}
	c := coder{reading: true, data: frame.Payload}
	q.layout(&c)
	_, _, isQuery := q.Op.fields()
	return q, c.data, isQuery && c.err == nil && len(c.data) > 0
}

// DecodeReply reads a reply's body. Bytes past the known fields are ignored, since firmware appends.
func DecodeReply(body []byte, reply Reply) error {
	c := coder{reading: true, data: bytes.Clone(body)}
	reply.layout(&c)
	return c.err
}
