package wire

import "github.com/modelcontextprotocol/go-sdk/jsonrpc"

const maxOutline = 4 << 10

// Outline finds the id of a message that cannot be parsed or held whole, so
// that its sender gets the refusal instead of a time-out. It keeps only the
// top level: some clients write the id last.
type Outline struct {
	top      []byte
	depth    int
	inString bool
	escaped  bool
}

// Add reads the next part of the message.
func (o *Outline) Add(part []byte) {
	for _, c := range part {
		before := o.depth
		switch {
		case o.escaped:
			o.escaped = false
		case o.inString:
			o.escaped, o.inString = c == '\\', c != '"'
		case c == '"':
			o.inString = true
		case c == '{' || c == '[':
			o.depth++
		case c == '}' || c == ']':
			o.depth--
		}
		if min(before, o.depth) <= 1 && len(o.top) < maxOutline {
			o.top = append(o.top, c)
		}
	}
}

// ID returns the message's id, or the zero id if its top level is broken too.
func (o *Outline) ID() jsonrpc.ID {
	var raw []byte
	if !Members(o.top, func(key, value []byte) {
		if string(key) == "id" {
			raw = value
		}
	}) {
		return jsonrpc.ID{}
	}
	id, _ := ParseID(raw)
	return id
}
