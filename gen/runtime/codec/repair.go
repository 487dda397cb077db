package codec

import (
	"bytes"
	"slices"
)

// A repair rewrites a private copy of the document in place. The repaired text
// is never longer than the original, so it is padded with spaces: offsets stay
// valid, and whatever reads the value again sees it repaired.
type editor struct {
	copied bool
	// undo holds what the edits of running trials replaced.
	undo []edit
}

type edit struct {
	offset int
	old    []byte
}

// overwrite replaces the bytes from start to end with text and spaces.
func (d *Decoder) overwrite(start, end int, text []byte) {
	if !d.edits.copied {
		d.buf, d.edits.copied = slices.Clone(d.buf), true
	}
	if d.trials.running > 0 {
		d.edits.undo = append(d.edits.undo, edit{start, slices.Clone(d.buf[start:end])})
	}
	for i := start + copy(d.buf[start:end], text); i < end; i++ {
		d.buf[i] = ' '
	}
}

// rollBack undoes all but the first keep edits.
func (d *Decoder) rollBack(keep int) {
	for _, e := range slices.Backward(d.edits.undo[keep:]) {
		copy(d.buf[e.offset:], e.old)
	}
	d.edits.undo = d.edits.undo[:keep]
}

// unwrap replaces the string that comes next with the JSON value that it
// holds, if that is exactly one value of one of kinds, and returns its kind.
// With asString, it leaves a string that passes that branch as it is.
func (d *Decoder) unwrap(kinds Kind, asString *Branch) Kind {
	start := d.pos
	text := bytes.Trim(d.text(), " \t\r\n")
	end := d.pos
	d.seek(start)
	if len(text) == 0 || kindOf[text[0]]&kinds&^String == 0 {
		return 0
	}
	inner := Decoder{buf: text}
	if inner.Skip(); inner.broken != nil || inner.pos < len(text) {
		return 0
	}
	if asString != nil && d.try(start, *asString, false) == 0 {
		return 0
	}
	kind := kindOf[text[0]]
	d.overwrite(start, end, text)
	return kind
}

// Reinterpret repairs a string that fails the schema's own rule for strings
// but holds a value of one of the other kinds that it takes.
func (d *Decoder) Reinterpret(kinds Kind, asString Branch) {
	if d.repair && d.next() == '"' {
		d.unwrap(kinds, &asString)
	}
}

// settleBlank erases or refuses the member if its value, which comes next, is null or "".
func (m *Members) settleBlank(refuse bool) bool {
	d := m.d
	rest := d.buf[d.pos:]
	value := "null"
	if rest[0] == '"' {
		value = `""`
	}
	if !bytes.HasPrefix(rest, []byte(value)) {
		return false
	}
	if refuse && (value != "null" || !d.opts.NullMeansAbsent) {
		if d.Skip(); d.count() {
			d.record(d.start, "found "+value+", which is not a value of this field; give it a value, or leave the field out")
		}
		return true
	}
	d.note(noteKey{shape: m.shape, name: string(m.Key), dropped: value}, m.start)
	d.pos += len(value)
	from := m.keyStart
	if m.count--; m.count > 0 {
		from = bytes.LastIndexByte(d.buf[:from], ',')
	} else if d.next() == ',' {
		if d.pos++; d.next() != '"' {
			d.syntax("a property name in double quotes")
		}
	} else if d.next() != '}' {
		d.syntax("',' or '}'")
	}
	d.overwrite(from, d.pos, nil)
	d.spend(sizeOf[edit]())
	return true
}
