package codec

import (
	"fmt"
	"slices"
)

// Shape is what a schema says of an object's keys.
type Shape struct {
	// Names are the declared properties. The first Required of them must be present.
	Names    []string
	Required int
	// Wants describes the value of each required property.
	Wants []string
	// Least and Most bound the number of properties; Most is one more than the bound, so that 0 is none.
	Least, Most int
	// RefuseNearMiss and KeepNearMiss say what an open object does with a misspelling of one of Names, whatever the options.
	RefuseNearMiss, KeepNearMiss bool
	// WriteOnly are the required properties that a result lacks.
	WriteOnly []string
}

// Members steps through an object. Call Next until it returns false, and after
// each either read one value or call one of the methods that consume it.
type Members struct {
	// Key is the name of the member about to be read.
	Key []byte

	d        *Decoder
	shape    *Shape
	start    int
	keyStart int
	count    int
	seen     uint64
	// seenBeyond is seen for the names past the first 64.
	seenBeyond map[int]bool
	done       bool
}

var anyShape Shape

// Object begins an object. Shape may be nil.
func (d *Decoder) Object(shape *Shape) Members {
	if shape == nil {
		shape = &anyShape
	}
	want := "an object"
	if d.next() != '{' && len(shape.Names) > 0 && d.spellsOut() {
		want += ", whose fields are " + list(shape.Names)
	}
	if d.Expect(Object, want) == 0 {
		return Members{done: true}
	}
	members := Members{d: d, shape: shape, start: d.pos}
	d.enter()
	return members
}

// Next reports whether there is another member. After the last it checks the shape.
func (m *Members) Next() bool {
	if m.done {
		return false
	}
	d := m.d
	// Nearly every member is written ,"name": with no space and no escape.
	buf, at := d.buf, d.pos
	if m.count > 0 {
		at++
	}
	if at < len(buf) && buf[at] == '"' && (m.count == 0 || buf[at-1] == ',') {
		if end := plainEnd(buf, at+1); end+1 < len(buf) && buf[end] == '"' && buf[end+1] == ':' {
			m.keyStart, m.Key, d.pos = at, buf[at+1:end], end+2
			m.count++
			return true
		}
	}
	if d.more('}', m.count == 0) {
		d.next()
		m.keyStart = d.pos
		m.Key = d.key()
		m.count++
		return true
	}
	m.done = true
	m.finish()
	return false
}

func (m *Members) finish() {
	shape, d := m.shape, m.d
	if need := uint64(1)<<shape.Required - 1; m.seen&need != need || shape.Required > 64 {
		for i := range shape.Required {
			if !m.has(i) && (!d.result || !slices.Contains(shape.WriteOnly, shape.Names[i])) && d.counts() {
				m.missing(shape.Names[i], shape.Wants[i])
			}
		}
	}
	if (m.count < shape.Least || (shape.Most > 0 && m.count >= shape.Most)) && d.counts() {
		d.record(m.start, fmt.Sprintf("found %s; expected %s", plural(m.count, "key"), span(shape.Least, shape.Most-1, "key")))
	}
}

func (m *Members) has(i int) bool {
	if i < 64 {
		return m.seen&(1<<i) != 0
	}
	return m.seenBeyond[i]
}

func (m *Members) missing(name, want string) {
	message := "is required, but missing; expected " + want
	unknown := slices.DeleteFunc(m.d.keysAt(m.start), func(key string) bool { return slices.Contains(m.shape.Names, key) })
	if near := Nearest(name, unknown); near != "" {
		message += fmt.Sprintf("; found %s: did you mean %q?", quote(near), name)
	}
	m.d.recordMember(m.start, name, message)
}

// Field notes that the member is Names[i], and reports whether its value is to be read: a repeat is not.
func (m *Members) Field(i int) bool {
	if bit := uint64(1) << uint(i); bit&^m.seen != 0 {
		m.seen |= bit
		return true
	}
	return m.rareField(i)
}

// rareField is kept apart so that Field is inlined.
func (m *Members) rareField(i int) bool {
	switch {
	case m.has(i):
		m.Repeated()
		return false
	case m.seenBeyond == nil:
		m.seenBeyond = map[int]bool{i: true}
	default:
		m.seenBeyond[i] = true
	}
	return true
}

// Optional is [Members.Field] for an optional property whose values have the given kinds.
// Repair reads null and "" as absent, where they are not among them, unless the options refuse that.
func (m *Members) Optional(i int, kinds Kind) bool {
	if d := m.d; kindOf[d.next()]&(Null|String)&^kinds != 0 && d.repair && m.settleBlank(d.opts.RefuseBlanks) {
		return false
	}
	return m.Field(i)
}

// Droppable is [Members.Optional] for a property that it is always safe to read as absent.
func (m *Members) Droppable(i int, kinds Kind) bool {
	if d := m.d; kindOf[d.next()]&(Null|String)&^kinds != 0 && d.repair && m.settleBlank(false) {
		return false
	}
	return m.Field(i)
}

// Repeated refuses the member as the second of its name, since either value might be the one meant.
func (m *Members) Repeated() {
	d := m.d
	d.Skip()
	if d.count() {
		d.recordMember(m.start, string(m.Key), "is given twice; give it once")
	}
}

// Unknown refuses a member that a closed object does not have.
func (m *Members) Unknown() {
	d, names := m.d, m.shape.Names
	d.Skip()
	if !d.counts() {
		return
	}
	message := "is not allowed here"
	if len(names) > 0 {
		message = "is not a known field; the fields are " + list(names) + suggestion(string(m.Key), names)
	}
	d.recordMember(m.start, string(m.Key), message)
}

// CheckKey runs check on the member's name.
func (m *Members) CheckKey(check Check) {
	d := m.d
	before := len(d.faults)
	d.reread(m.keyStart, check)
	for i := before; i < len(d.faults); i++ {
		d.faults[i] = fault{offset: m.start, member: new(string(m.Key)), message: "as a key: " + d.faults[i].message}
	}
}

// Tag returns the value of the property that says which variant the next
// object is, without consuming the object. If that is not one of tags, it
// reports a fault, consumes the value and returns -1.
func (d *Decoder) Tag(property string, tags []string) int {
	if d.Expect(Object, "an object") == 0 {
		return -1
	}
	start := d.pos
	var tag []byte
	at := d.find(start, property)
	if at >= 0 && d.buf[at] == '"' {
		d.pos = at
		tag = d.text()
		for i, candidate := range tags {
			if candidate == string(tag) && d.broken == nil {
				d.pos = start
				return i
			}
		}
	}
	d.seek(start)
	d.Skip()
	switch {
	case !d.count():
	case at < 0:
		d.recordMember(start, property, "is required, but missing; expected "+oneOf(tags))
	default:
		d.record(at, d.found(at)+"; expected "+oneOf(tags)+suggestion(string(tag), tags))
	}
	return -1
}

// find returns the offset of a property's value in the object at start, or -1. It leaves pos anywhere.
func (d *Decoder) find(start int, property string) int {
	// A union's tag nearly always comes first.
	if key, end := start+2, start+2+len(property); end+3 < len(d.buf) && d.buf[key-1] == '"' && string(d.buf[end:end+3]) == `":"` &&
		string(d.buf[key:end]) == property && plainEnd(d.buf, key) == end {
		return end + 2
	}
	d.pos = start
	d.enter()
	for first := true; d.more('}', first); first = false {
		if string(d.key()) == property && d.next() != 0 {
			d.depth--
			return d.pos
		}
		d.Skip()
	}
	return -1
}

// Has reports whether the value at mark is an object with that property.
func (d *Decoder) Has(mark Mark, property string) bool {
	if !d.is(mark, Object) {
		return false
	}
	defer d.seek(d.pos)
	return d.find(mark.offset, property) >= 0
}

// Depends requires the object at mark, if it has property, to have the others too.
func (d *Decoder) Depends(mark Mark, property string, others ...string) {
	if !d.Has(mark, property) {
		return
	}
	for _, other := range others {
		if !d.Has(mark, other) && d.counts() {
			d.recordMember(mark.offset, other, fmt.Sprintf("is required with %q, but missing", property))
		}
	}
}

// keysAt lists the first keys of the object at start, for a message.
func (d *Decoder) keysAt(start int) []string {
	var keys []string
	scan := Decoder{buf: d.buf, pos: start + 1}
	for len(keys) < 200 && scan.more('}', len(keys) == 0) {
		keys = append(keys, string(scan.key()))
		scan.Skip()
	}
	return keys
}
