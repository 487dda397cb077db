package codec

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// maxNumberLength bounds the work of exact arithmetic on one number.
const maxNumberLength = 1000

// next skips white space and returns the byte after it, or 0 at the end.
func (d *Decoder) next() byte {
	for d.pos < len(d.buf) {
		if c := d.buf[d.pos]; c > ' ' || !isSpace(c) {
			return c
		}
		d.pos++
	}
	return 0
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }
func isDigit(c byte) bool { return c-'0' < 10 }

// abort ends the read: every loop sees the end of the text from here on.
func (d *Decoder) abort(message string) {
	if d.broken == nil {
		d.broken = &fault{offset: -1, message: message}
	}
	d.pos = len(d.buf)
	d.mismatched = true
}

func (d *Decoder) syntax(want string) {
	found := "the end of the text"
	if d.pos < len(d.buf) {
		r, _ := utf8.DecodeRune(d.buf[d.pos:])
		found = fmt.Sprintf("%q", r)
	}
	d.abort(fmt.Sprintf("not valid JSON at byte %d: found %s, expected %s", d.pos, found, want))
}

func (d *Decoder) literal(text string) {
	if end := d.pos + len(text); end <= len(d.buf) && string(d.buf[d.pos:end]) == text {
		d.pos = end
		return
	}
	d.syntax(text)
}

var tooDeep = fmt.Sprintf("nested more than %d levels deep, which is the limit; send a flatter value", MaxDepth)

// enter steps into the array or object that starts here.
func (d *Decoder) enter() {
	d.pos++
	if d.depth++; d.depth > MaxDepth {
		d.abort(tooDeep)
	}
}

// more reports whether another item or member comes before closer, and steps past the separator.
func (d *Decoder) more(closer byte, first bool) bool {
	switch c := d.next(); {
	case c == closer:
		d.pos++
	case first && c != 0:
		return true
	case c == ',':
		d.pos++
		return true
	default:
		d.syntax(fmt.Sprintf("',' or '%c'", closer))
	}
	d.depth--
	return false
}

// key reads a member's name and colon. The name is valid only until the next repair.
func (d *Decoder) key() []byte {
	if d.next() != '"' {
		d.syntax("a property name in double quotes")
		return nil
	}
	name := d.text()
	if d.next() != ':' {
		d.syntax("':'")
		return nil
	}
	d.pos++
	return name
}

// Skip consumes any value.
func (d *Decoder) Skip() {
	c := d.next()
	start := d.pos
	switch kindOf[c] {
	case String:
		d.skipText()
	case Number:
		if text := d.number(); d.keeping {
			d.checkFinite(start, text)
		}
	case Null:
		d.literal("null")
	case Boolean:
		if c == 't' {
			d.literal("true")
		} else {
			d.literal("false")
		}
	case Array:
		d.enter()
		for first := true; d.more(']', first); first = false {
			d.Skip()
		}
	case Object:
		d.enter()
		for first := true; d.more('}', first); first = false {
			d.key()
			d.Skip()
		}
	default:
		d.syntax("a value")
	}
	d.start = start
}

// number consumes a number and returns its text.
func (d *Decoder) number() []byte {
	start := d.pos
	d.accept('-', '-')
	ok := d.accept('0', '0') || d.digits()
	if ok && d.accept('.', '.') {
		ok = d.digits()
	}
	if ok && d.accept('e', 'E') {
		d.accept('+', '-')
		ok = d.digits()
	}
	switch {
	case !ok:
		d.syntax("a digit")
	case d.pos-start > maxNumberLength:
		d.abort(fmt.Sprintf("the number at byte %d is over %d characters long, which is the limit", start, maxNumberLength))
	default:
		return d.buf[start:d.pos]
	}
	return []byte{'0'}
}

func (d *Decoder) accept(a, b byte) bool {
	if d.pos < len(d.buf) && (d.buf[d.pos] == a || d.buf[d.pos] == b) {
		d.pos++
		return true
	}
	return false
}

func (d *Decoder) digits() bool {
	i := d.pos
	for i < len(d.buf) && isDigit(d.buf[i]) {
		i++
	}
	found := i > d.pos
	d.pos = i
	return found
}

// plain marks the bytes that stand for themselves in a string.
var plain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// plainEnd returns the offset of the first byte from i on that is not plain. It looks at eight at a time.
func plainEnd(buf []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(buf); i += 8 {
		word := binary.LittleEndian.Uint64(buf[i:])
		// Subtracting sets the high bit of a byte that is below a space, or that the xor has made zero.
		if special := (word | (word - ones*' ') | ((word ^ ones*'"') - ones) | ((word ^ ones*'\\') - ones)) & highs; special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	for i < len(buf) && plain[buf[i]] {
		i++
	}
	return i
}

// text consumes a string and returns its value, which aliases the document unless it had escapes.
func (d *Decoder) text() []byte {
	buf, start := d.buf, d.pos+1
	i := plainEnd(buf, start)
	if i < len(buf) && buf[i] == '"' {
		d.pos = i + 1
		return buf[start:i]
	}
	d.pos = i
	return d.unescape(append([]byte(nil), buf[start:i]...))
}

// skipText consumes a string without copying it.
func (d *Decoder) skipText() {
	for d.pos++; ; {
		d.pos = plainEnd(d.buf, d.pos)
		switch r, size := utf8.DecodeRune(d.buf[d.pos:]); {
		case r == '\\':
			d.escape()
		case size > 1:
			d.pos += size
		default:
			d.unescape(nil) // the closing quote, or an error
			return
		}
	}
}

func (d *Decoder) unescape(out []byte) []byte {
	for d.pos < len(d.buf) {
		switch c := d.buf[d.pos]; {
		case plain[c]:
			out = append(out, c)
			d.pos++
		case c == '"':
			d.pos++
			return out
		case c == '\\':
			out = utf8.AppendRune(out, d.escape())
		case c < ' ':
			d.syntax("an escape such as \\n")
		default:
			r, size := utf8.DecodeRune(d.buf[d.pos:])
			if size == 1 {
				d.syntax("UTF-8 text")
				break
			}
			out = utf8.AppendRune(out, r)
			d.pos += size
		}
	}
	d.syntax("'\"'")
	return nil
}

var escapes = [256]rune{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escape consumes one escape. Half of a surrogate pair reads as U+FFFD, as in encoding/json.
func (d *Decoder) escape() rune {
	if d.pos+1 < len(d.buf) && escapes[d.buf[d.pos+1]] != 0 {
		d.pos += 2
		return escapes[d.buf[d.pos-1]]
	}
	r, ok := unicodeEscape(d.buf[d.pos:])
	if !ok {
		d.pos++
		d.syntax("an escape such as \\n or \\u00e9")
		return 0
	}
	d.pos += 6
	if low, ok := unicodeEscape(d.buf[d.pos:]); ok {
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			d.pos += 6
			return pair
		}
	}
	return r
}

func unicodeEscape(text []byte) (r rune, ok bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	for _, c := range text[2:6] {
		switch lower := c | 0x20; {
		case isDigit(c):
			r = r<<4 | rune(c-'0')
		case 'a' <= lower && lower <= 'f':
			r = r<<4 | rune(lower-'a'+10)
		default:
			return 0, false
		}
	}
	return r, true
}

// appendCompact appends JSON text less the white space between its tokens.
func appendCompact(out, text []byte) []byte {
	from := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			i = endOfString(text, i)
		} else if isSpace(text[i]) {
			out = append(out, text[from:i]...)
			from = i + 1
		}
	}
	return append(out, text[from:]...)
}

// endOfString returns the offset of the quote that closes the string opened at i.
func endOfString(text []byte, i int) int {
	for i++; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}
