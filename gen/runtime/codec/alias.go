package codec

import "slices"

// A member that is given under an alias is renamed in a copy of the document,
// which is then read again, so that every rule meets the one name.
type rename struct {
	key int
	to  string
}

// maxRenamings bounds those readings. Only alternatives that an alias tells apart need more than one.
const maxRenamings = 4

// Rename reads the member as the property name, of which its key may be an alias.
func (m *Members) Rename(name string) {
	if d := m.d; string(m.Key) != name && d.trials.running == 0 && d.spend(3*sizeOf[rename]()) {
		d.renames = append(d.renames, rename{m.keyStart, name})
		d.note(noteKey{shape: m.shape, name: string(m.Key), renamed: name}, m.start)
	}
}

// renamed returns the document with every alias replaced.
func (d *Decoder) renamed() []byte {
	slices.SortStableFunc(d.renames, func(a, b rename) int { return a.key - b.key })
	text, from := make([]byte, 0, len(d.buf)), 0
	for _, r := range d.renames {
		if r.key >= from {
			text = appendString(append(text, d.buf[from:r.key]...), r.to)
			from = endOfString(d.buf, r.key) + 1
		}
	}
	return append(text, d.buf[from:]...)
}
