package codec

import "slices"

// WriteOnly says that the member's value is never to be shown, and that a result lacks the member.
func (m *Members) WriteOnly() {
	d := m.d
	if d.Secret(); d.concealing && d.broken == nil {
		d.unsent = append(d.unsent, extent{m.keyStart, d.secrets[len(d.secrets)-1].end})
	}
}

// InResult reports whether a result is being checked, to which the rules that ask for a writeOnly property do not apply.
func (d *Decoder) InResult() bool { return d.result }

// Conceal is [Encoder.Also] for a value that may hold secrets for which its Go type has no fields,
// such as a json.RawMessage. A result loses the writeOnly ones, and [Masked] shows none of the value.
func (e *Encoder) Conceal(mark int, check Check) {
	if e.masking {
		e.buf = appendString(e.buf[:mark], mask)
	}
	// A secret that breaks its schema ends a check early, so what is left is read again.
	for e.result && e.err == nil {
		d := Decoder{buf: e.buf, pos: mark, result: true, concealing: true}
		if check(&d); d.broken != nil {
			e.Fail(d.broken.message)
		} else if len(d.unsent) == 0 {
			e.doubted = e.doubted || d.failed()
			return
		} else {
			e.buf = withoutMembers(e.buf, d.unsent)
		}
	}
}

// withoutMembers cuts members out of compact JSON, in place. They may repeat or hold one another.
func withoutMembers(text []byte, members []extent) []byte {
	slices.SortFunc(members, func(a, b extent) int { return a.start - b.start })
	kept, from := text[:members[0].start], members[0].start
	for _, member := range members {
		if member.start < from {
			continue
		}
		kept, from = append(kept, text[from:member.start]...), member.end
		if text[from] == ',' {
			from++
		} else if kept[len(kept)-1] == ',' {
			kept = kept[:len(kept)-1]
		}
	}
	return append(kept, text[from:]...)
}
