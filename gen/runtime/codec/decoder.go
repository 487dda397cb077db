package codec

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Kind is a set of JSON types.
type Kind uint8

// The JSON types. Integers are numbers.
const (
	Null Kind = 1 << iota
	Boolean
	Number
	String
	Array
	Object
)

// Check consumes one value and reports how it breaks a schema.
type Check func(*Decoder)

// Decoder reads one document, collecting faults rather than stopping at the
// first. Each read consumes exactly one value, valid or not.
//
// It keeps no path while it reads: a fault holds a byte offset, from which its
// JSON Pointer is worked out afterwards.
type Decoder struct {
	buf   []byte
	pos   int
	depth int
	// start is the offset of the value last begun, and mismatched says that it had the wrong type.
	start      int
	mismatched bool
	// keeping is set while the value of an unknown property is read.
	keeping bool
	// repair is opts.Repair, but for while a value is read again.
	repair bool
	// result is set while a handler's result is checked, and concealing while its writeOnly members are looked for.
	result, concealing bool
	opts               Options
	allocated          int

	faults     []fault
	faultCount int
	// broken is set by a syntax error or a limit, and ends the read.
	broken *fault
	notes  notes

	secrets, unsent []extent
	renames         []rename

	block  strings.Builder
	edits  editor
	trials trials
}

// Unmarshal decodes data into v with a generated Decode function. The warnings
// name dropped nulls, aliases, and unknown keys that were kept. The error is an
// [*Error]. Data is neither changed nor kept.
func Unmarshal[T any](data []byte, v *T, decode func(*Decoder, *T), opts Options) (warnings []string, err error) {
	d := decoders.Get().(*Decoder)
	defer d.release()
	var zero T
	for renamings := 0; ; renamings++ {
		d.buf, d.repair, d.opts = data, opts.Repair, opts
		*v = zero
		decode(d, v)
		if d.next(); d.pos < len(d.buf) {
			d.syntax("the end of the text")
		}
		if d.renames == nil || d.broken != nil || renamings == maxRenamings {
			break
		}
		// Unknown keys will be met again; what was dropped or renamed will not.
		d.notes.list = slices.DeleteFunc(d.notes.list, note.unknown)
		warnings, data = append(warnings, d.warnings()...), d.renamed()
		*d = Decoder{}
	}
	if d.failed() {
		*v = zero
		return nil, d.report()
	}
	if opts.Secrets != nil {
		*opts.Secrets = d.secretValues()
	}
	return append(warnings, d.warnings()...), nil
}

func (d *Decoder) failed() bool { return d.broken != nil || d.faultCount > 0 }

// decoders saves an allocation that is bigger than most decoded values.
var decoders = sync.Pool{New: func() any { return new(Decoder) }}

func (d *Decoder) release() {
	*d = Decoder{}
	decoders.Put(d)
}

// UnmarshalExact is [Unmarshal] with no repair and no warnings, as UnmarshalJSON methods need it.
func UnmarshalExact[T any](data []byte, v *T, decode func(*Decoder, *T)) error {
	_, err := Unmarshal(data, v, decode, Options{})
	return err
}

// MustUnmarshal decodes text that the generator has checked, such as an example.
func MustUnmarshal[T any](text string, decode func(*Decoder, *T)) T {
	var v T
	if err := UnmarshalExact([]byte(text), &v, decode); err != nil {
		panic(fmt.Sprintf("codec: generated value is invalid: %v", err))
	}
	return v
}

var kindOf = [256]Kind{
	'n': Null, 't': Boolean, 'f': Boolean, '"': String, '[': Array, '{': Object, '-': Number,
	'0': Number, '1': Number, '2': Number, '3': Number, '4': Number,
	'5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
}

// Expect returns the type of the next value, without consuming it, if that is
// one of kinds or can be repaired to be. Otherwise it consumes the value,
// reports that it is not what want describes, and returns 0.
func (d *Decoder) Expect(kinds Kind, want string) Kind {
	kind := kindOf[d.next()]
	d.start, d.mismatched = d.pos, false
	if kind&kinds != 0 {
		return kind
	}
	if kind == String && d.repair {
		if kind = d.unwrap(kinds, nil); kind != 0 {
			return kind
		}
	}
	d.Skip()
	d.mismatch(want)
	return 0
}

// NotNull is [Decoder.Expect] for a value that may also be null, which it consumes.
// It reports whether there is a value left to read.
func (d *Decoder) NotNull(kinds Kind, want string) bool {
	kind := d.Expect(kinds|Null, want)
	if kind == Null {
		d.literal("null")
	}
	d.spend(sizeOf[string]())
	return kind > Null
}

// Bool reads a boolean.
func (d *Decoder) Bool() bool {
	if d.Expect(Boolean, "true or false") == 0 {
		return false
	}
	if d.buf[d.pos] == 't' {
		d.literal("true")
		return true
	}
	d.literal("false")
	return false
}

// Raw reads any value that passes check, which may be nil, and returns a copy of its text.
func (d *Decoder) Raw(check Check) []byte {
	d.next()
	start := d.pos
	if check == nil {
		d.Skip()
	} else {
		check(d)
	}
	d.spend(8 + d.pos - start)
	return appendCompact(nil, d.buf[start:d.pos])
}
