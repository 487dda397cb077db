package sysex

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
)

var errShort = errors.New("the message ends too soon")

// coder reads or writes a payload. Each message states its layout once, as
// calls on a coder, so that the two directions cannot disagree.
type coder struct {
	reading bool
	// data is what is left to read, or what has been written.
	data []byte
	err  error
}

func (c *coder) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// tail reports whether an optional ending is there: if reading, whether n more
// bytes are; if writing, whether it is wanted.
func (c *coder) tail(n int, wanted bool) bool {
	if c.reading {
		return len(c.data) >= n
	}
	return wanted
}

func (c *coder) take(n int) []byte {
	if len(c.data) < n {
		c.fail(errShort)
		c.data = nil
		return make([]byte, n)
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *coder) check(v, low, high int) {
	if v < low || v > high {
		c.fail(fmt.Errorf("%d does not fit in a field of %d to %d", v, low, high))
	}
}

func (c *coder) u7(v *int) {
	if c.reading {
		*v = int(c.take(1)[0])
		return
	}
	c.check(*v, 0, 0x7F)
	c.data = append(c.data, byte(*v))
}

func (c *coder) u14(v *int) {
	high, low := *v>>7, *v&0x7F
	c.u7(&high)
	c.u7(&low)
	*v = high<<7 | low
}

func (c *coder) s16(v *int) { c.flagged(v, new(bool)) }

// flagged is an s16 whose first byte also says whether the value is greyed out.
func (c *coder) flagged(v *int, disabled *bool) {
	if c.reading {
		b := c.take(3)
		*v = int(int16(uint16(b[0]&3)<<14 | uint16(b[1])<<7 | uint16(b[2])))
		*disabled = b[0]&4 != 0
		return
	}
	c.check(*v, math.MinInt16, math.MaxInt16)
	u := uint16(*v)
	c.data = append(c.data, byte(u>>14)|byte(bit(*disabled)<<2), byte(u>>7)&0x7F, byte(u)&0x7F)
}

// field is some bits of a flags byte: one if flag is set, otherwise width of them.
type field struct {
	flag   *bool
	number *int
	width  int
}

func flag(v *bool) field             { return field{flag: v, width: 1} }
func number(v *int, width int) field { return field{number: v, width: width} }

// bits is one byte of fields, the least significant first.
func (c *coder) bits(fields ...field) {
	packed, shift := 0, 0
	if c.reading {
		c.u7(&packed)
	}
	for _, f := range fields {
		mask := 1<<f.width - 1
		switch {
		case c.reading && f.flag != nil:
			*f.flag = packed>>shift&mask != 0
		case c.reading:
			*f.number = packed >> shift & mask
		case f.flag != nil:
			packed |= bit(*f.flag) << shift
		default:
			c.check(*f.number, 0, mask)
			packed |= *f.number << shift
		}
		shift += f.width
	}
	if !c.reading {
		c.u7(&packed)
	}
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// str is a string ended by NUL, or by the end of the message.
func (c *coder) str(v *string) {
	if !c.reading {
		if strings.Contains(*v, "\x00") {
			c.fail(fmt.Errorf("%q is not plain ASCII", *v))
		}
		c.text(*v)
		c.data = append(c.data, 0)
		return
	}
	if len(c.data) == 0 {
		c.fail(errShort)
	}
	text, rest, _ := bytes.Cut(c.data, []byte{0})
	*v, c.data = string(text), rest
}

// name is a string that the module may pad with spaces.
func (c *coder) name(v *string) {
	c.str(v)
	if c.reading {
		*v = strings.TrimSpace(*v)
	}
}

// guid has no terminator, so whatever a module sends can be sent back, NUL included.
func (c *coder) guid(v *string) {
	if c.reading {
		*v = string(c.take(GUIDLength))
		return
	}
	c.text(*v)
	if len(*v) != GUIDLength {
		c.fail(fmt.Errorf("the guid %q is not %d characters long", *v, GUIDLength))
	}
}

func (c *coder) text(s string) {
	if strings.ContainsFunc(s, func(r rune) bool { return r >= statusBit }) {
		c.fail(fmt.Errorf("%q is not plain ASCII", s))
	}
	c.data = append(c.data, s...)
}

// counted is a list that starts with its length.
func counted[T any](c *coder, list *[]T, item func(*T)) {
	n := len(*list)
	c.u7(&n)
	if c.reading {
		*list = make([]T, n)
	}
	for i := range *list {
		item(&(*list)[i])
	}
}

// repeated is a list that goes on while the message holds another size bytes, up to limit items.
func repeated[T any](c *coder, list *[]T, size, limit int, item func(*T)) {
	if !c.reading {
		for i := range *list {
			item(&(*list)[i])
		}
		return
	}
	*list = make([]T, 0, min(limit, len(c.data)/size))
	for len(c.data) >= size && len(*list) < limit {
		var zero T
		*list = append(*list, zero)
		item(&(*list)[len(*list)-1])
	}
}
