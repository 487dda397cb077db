package codec

import (
	"bytes"
	"slices"
	"strings"
)

// Const reads the one value that a schema allows, given as JSON.
func (d *Decoder) Const(value string) {
	kind := kindOf[value[0]]
	if d.next(); kind == String && len(d.buf)-d.pos >= len(value) && string(d.buf[d.pos:d.pos+len(value)]) == value {
		d.pos += len(value)
		return
	}
	mark := d.Mark()
	if d.Expect(kind, value) != 0 {
		d.Skip()
		d.Among(mark, value)
	}
}

// Among requires the value at mark to equal one of values, given as JSON.
func (d *Decoder) Among(mark Mark, values ...string) {
	if d.broken != nil || d.faultCount > mark.faultCount || slices.Contains(values, string(d.buf[mark.offset:d.pos])) {
		return
	}
	found := canonical(d.buf[mark.offset:d.pos])
	if slices.ContainsFunc(values, func(value string) bool { return bytes.Equal(found, canonical([]byte(value))) }) || !d.counts() {
		return
	}
	want := "one of " + strings.Join(values, ", ")
	switch len(values) {
	case 0:
		want = "no value at all"
	case 1:
		want = values[0]
	}
	if near := Nearest(string(found), values); near != "" && found[0] == '"' && len(values) > 1 {
		want += "; did you mean " + near + "?"
	}
	d.record(mark.offset, d.found(mark.offset)+"; expected "+want)
}

// Equal reports whether two JSON texts are the same value, whatever their key order and number spelling.
func Equal(a, b []byte) bool { return bytes.Equal(canonical(a), canonical(b)) }

func canonical(text []byte) []byte {
	d := Decoder{buf: text}
	return d.canonical(nil)
}

// canonical consumes a value and appends the one spelling that all equal values share.
func (d *Decoder) canonical(out []byte) []byte {
	switch kindOf[d.next()] {
	case String:
		return appendString(out, string(d.text()))
	case Number:
		return append(out, parseDecimal(string(d.number())).String()...)
	case Array:
		out = append(out, '[')
		d.enter()
		for first := true; d.more(']', first); first = false {
			out = append(d.canonical(out), ',')
		}
		return append(out, ']')
	case Object:
		var members [][]byte
		d.enter()
		for first := true; d.more('}', first); first = false {
			members = append(members, d.canonical(appendString(nil, string(d.key()))))
			d.spend(entryBytes * sizeOf[[]byte]())
		}
		d.allocated -= len(members) * entryBytes * sizeOf[[]byte]()
		slices.SortFunc(members, bytes.Compare)
		return append(append(append(out, '{'), bytes.Join(members, []byte{','})...), '}')
	}
	start := d.pos
	d.Skip()
	return append(out, d.buf[start:d.pos]...)
}
