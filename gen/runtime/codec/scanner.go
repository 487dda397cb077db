package codec

import "errors"

// ErrTooDeep is what [Scan] returns for a text that nests deeper than it allows.
var ErrTooDeep = errors.New("nested too deep")

// Scanner checks the syntax of a JSON text and finds where its values begin and
// end, without decoding them. After an error it stands at the end, so every loop stops.
type Scanner Decoder

// Scan calls read, which must consume one value, and then checks that nothing
// follows. The text may nest outerLevels deeper than [MaxDepth].
func Scan(text []byte, outerLevels int, read func(*Scanner)) error {
	d := decoders.Get().(*Decoder)
	defer d.release()
	d.buf, d.depth = text, -outerLevels
	read((*Scanner)(d))
	if d.next(); d.pos < len(d.buf) {
		d.syntax("the end of the text")
	}
	switch {
	case d.broken == nil:
		return nil
	case d.broken.message == tooDeep:
		return ErrTooDeep
	}
	return errors.New(d.broken.message)
}

// Peek returns the first byte of the next value, or 0 at the end.
func (s *Scanner) Peek() byte { return (*Decoder)(s).next() }

// Value consumes a value and returns its text.
func (s *Scanner) Value() []byte {
	s.Peek()
	start := s.pos
	(*Decoder)(s).Skip()
	return s.buf[start:s.pos]
}

// Members consumes a value and returns its text. If it is an object, each is
// called with every member's name, and must consume that member's value.
func (s *Scanner) Members(each func(name []byte)) []byte {
	if s.Peek() != '{' {
		return s.Value()
	}
	d, start := (*Decoder)(s), s.pos
	d.enter()
	for first := true; d.more('}', first); first = false {
		each(d.key())
	}
	return s.buf[start:s.pos]
}

// Items consumes the array that starts here. Each must consume one item.
func (s *Scanner) Items(each func()) {
	d := (*Decoder)(s)
	d.next()
	d.enter()
	for first := true; d.more(']', first); first = false {
		each()
	}
}
