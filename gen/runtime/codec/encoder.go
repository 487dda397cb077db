package codec

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// Encoder writes one document as compact JSON. The first value that JSON cannot hold fails it.
type Encoder struct {
	buf []byte
	key string
	err error
	// result is set under [MarshalResult], and masking under [Masked].
	result, masking bool
	doubted         bool
}

// Marshal encodes v with a generated Encode function.
func Marshal[T any](v *T, encode func(*Encoder, *T)) ([]byte, error) {
	return Append(make([]byte, 0, 256), v, encode)
}

// Append is [Marshal] onto the end of a buffer.
func Append[T any](buf []byte, v *T, encode func(*Encoder, *T)) ([]byte, error) {
	e := Encoder{buf: buf}
	encode(&e, v)
	if e.err != nil {
		return nil, e.err
	}
	return e.buf, nil
}

// Fail makes the document fail, naming the nearest key.
func (e *Encoder) Fail(reason string) {
	if e.err == nil {
		e.err = fmt.Errorf("cannot encode %q: %s", e.key, reason)
	}
	e.buf = append(e.buf, "null"...)
}

// Literal writes text that is known to be JSON, or a bracket.
func (e *Encoder) Literal(text string) { e.buf = append(e.buf, text...) }

// Key begins a member.
func (e *Encoder) Key(name string) {
	if e.buf[len(e.buf)-1] != '{' {
		e.buf = append(e.buf, ',')
	}
	e.key = name
	e.buf = append(appendString(e.buf, name), ':')
}

// Item begins an item.
func (e *Encoder) Item() {
	if e.buf[len(e.buf)-1] != '[' {
		e.buf = append(e.buf, ',')
	}
}

// String writes a string. Bytes that are not UTF-8 become U+FFFD.
func (e *Encoder) String(s string) { e.buf = appendString(e.buf, s) }

// Bool writes a boolean.
func (e *Encoder) Bool(b bool) { e.buf = strconv.AppendBool(e.buf, b) }

// Int writes an integer.
func (e *Encoder) Int(n int64) { e.buf = strconv.AppendInt(e.buf, n, 10) }

// Uint writes an unsigned integer.
func (e *Encoder) Uint(n uint64) { e.buf = strconv.AppendUint(e.buf, n, 10) }

// Float writes the shortest digits that read back as f.
func (e *Encoder) Float(f float64) {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		e.Fail(fmt.Sprint(f, " is not a JSON number"))
	case size != 0 && (size < 1e-6 || size >= 1e21):
		e.buf = strconv.AppendFloat(e.buf, f, 'e', -1, 64)
	case size >= 1 && size < 1<<53 && f == math.Trunc(f):
		e.Int(int64(f))
	default:
		e.buf = strconv.AppendFloat(e.buf, f, 'f', -1, 64)
	}
}

// Number writes a number's digits as they are; the empty number is 0.
func (e *Encoder) Number(n json.Number) {
	switch {
	case n == "":
		e.Literal("0")
	case kindOf[n[0]] == Number:
		e.Raw([]byte(n))
	default:
		e.Fail(quote(string(n)) + " is not a number")
	}
}

// Raw writes any JSON text; empty text is null.
func (e *Encoder) Raw(text []byte) {
	if len(text) == 0 {
		e.Literal("null")
		return
	}
	d := Decoder{buf: text}
	d.Skip()
	if d.next(); d.pos < len(text) {
		d.syntax("the end of the text")
	}
	if d.broken != nil {
		e.Fail(d.broken.message)
		return
	}
	e.buf = appendCompact(e.buf, text)
}

// Extra writes an open object's unknown properties. Names are its declared ones.
func (e *Encoder) Extra(extra Extra, names ...string) {
	for _, member := range extra {
		e.Unnamed(member.Name, names)
		e.Key(member.Name)
		e.Raw(member.Value)
	}
}

// Keys returns a map's keys in order, so that equal maps encode alike.
func Keys[M ~map[string]V, V any](m M) []string {
	keys := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(keys)
	return keys
}

func appendString(out []byte, s string) []byte {
	out = append(out, '"')
	from := 0
	for i := 0; i < len(s); {
		if plain[s[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || r == '\u2028' || r == '\u2029' {
			out = appendEscape(append(out, s[from:i]...), r)
			from = i + size
		}
		i += size
	}
	return append(append(out, s[from:]...), '"')
}

func appendEscape(out []byte, r rune) []byte {
	switch r {
	case '"', '\\':
		return append(out, '\\', byte(r))
	case '\n':
		return append(out, `\n`...)
	case '\r':
		return append(out, `\r`...)
	case '\t':
		return append(out, `\t`...)
	}
	return fmt.Appendf(out, `\u%04x`, r)
}
