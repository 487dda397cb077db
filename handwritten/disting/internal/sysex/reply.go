package sysex

import (
	"bytes"
	"math"
	"strings"
)

// Reply is the body of an answer to a [Query].
type Reply interface{ layout(*coder) }

// Count is a number of algorithms or parameters.
type Count int

func (n *Count) layout(c *coder) { c.s16((*int)(n)) }

// Text is a preset's name or a value's text, without its padding.
type Text string

func (t *Text) layout(c *coder) { c.name((*string)(t)) }

// Strings are unit suffixes or enum labels, padding included. There may be fewer than the module counted.
type Strings []string

func (s *Strings) layout(c *coder) {
	n := len(*s)
	c.u7(&n)
	repeated(c, (*[]string)(s), 1, n, c.str)
}

// Paths are files on the SD card. The first is the current preset's.
type Paths []string

func (p *Paths) layout(c *coder) { repeated(c, (*[]string)(p), 1, math.MaxInt8, c.str) }

// Numbers are parameter numbers.
type Numbers []int

func (n *Numbers) layout(c *coder) { counted(c, (*[]int)(n), c.s16) }

// Version names the firmware.
type Version struct{ Text, Date string }

func (v *Version) layout(c *coder) {
	c.str(&v.Text)
	if c.tail(1, v.Date != "") {
		c.str(&v.Date)
	}
}

// Before reports whether the firmware is older than major.minor.patch. One that has no number is not.
func (v Version) Before(major, minor, patch int) bool {
	runs := strings.FieldsFunc(v.Text, func(r rune) bool { return r < '0' || r > '9' })
	if len(runs) == 0 {
		return false
	}
	for i, want := range []int{major, minor, patch} {
		have := 0
		if i < len(runs) {
			for _, digit := range runs[i] {
				have = min(have*10+int(digit-'0'), math.MaxInt16)
			}
		}
		if have != want {
			return have < want
		}
	}
	return false
}

// Algorithm is an entry of the module's library.
type Algorithm struct {
	GUID, Name     string
	Specifications []Specification
	Plugin         bool
	// Unloaded is a plug-in that needs [LoadPlugin] before it can be added.
	Unloaded bool
	File     string
}

// Specification is a size that is fixed when an algorithm is added.
type Specification struct {
	Name                    string
	Min, Max, Default, Type int
}

// Seconds is the Type of a [Specification] that is a time.
const Seconds = 1

func (a *Algorithm) layout(c *coder) {
	c.guid(&a.GUID)
	counted(c, &a.Specifications, func(s *Specification) {
		c.s16(&s.Min)
		c.s16(&s.Max)
		c.s16(&s.Default)
		c.u7(&s.Type)
	})
	c.name(&a.Name)
	for i := range a.Specifications {
		c.name(&a.Specifications[i].Name)
	}
	if c.tail(2, true) {
		loaded := !a.Unloaded
		c.bits(flag(&a.Plugin))
		c.bits(flag(&loaded))
		a.Unloaded = !loaded
	}
	if c.tail(1, true) {
		c.str(&a.File)
	}
}

// Slot says what a slot holds.
type Slot struct {
	GUID, Name string
	// Specifications is nil if the firmware does not report them.
	Specifications []int
}

const (
	slotNameBytes = 24
	// style is the block of display settings that comes before a slot's specifications.
	style = "\x01\x00\x00\x00\x00\x00"
)

func (s *Slot) layout(c *coder) {
	c.guid(&s.GUID)
	// A name that fills its field may run straight into the style block.
	if c.reading && bytes.IndexAny(c.data, "\x00\x01") == slotNameBytes && c.data[slotNameBytes] == style[0] {
		s.Name = strings.TrimSpace(string(c.take(slotNameBytes)))
	} else {
		c.name(&s.Name)
	}
	switch {
	case !c.tail(len(style)+1, s.Specifications != nil):
	case !c.reading:
		c.data = append(c.data, style...)
		counted(c, &s.Specifications, c.s16)
	case len(c.data) == len(style)+1+3*int(c.data[len(style)]):
		c.take(len(style))
		counted(c, &s.Specifications, c.s16)
	}
}

// Parameter describes one parameter. Min, Max and Default are raw: shown, they are divided by 10^PowerOfTen.
type Parameter struct {
	Name              string
	Min, Max, Default int
	Unit, PowerOfTen  int
	IO                int
}

// Flags of a [Parameter]'s IO.
const (
	IOInput = 1 << iota
	IOOutput
	IOAudio
	IOMode
)

// The units that are more than a suffix, as firmware 1.13 and later numbers them.
const (
	UnitEnum = 1
	// UnitGain is decibels whose minimum is silence.
	UnitGain = 3
	// UnitNote is a MIDI note number, which the module shows by name.
	UnitNote = 11
	// UnitOwnText is a number for which the module has its own text.
	UnitOwnText = 16
	// UnitChooser is the same, for a file.
	UnitChooser = 17
	// UnitFreeText is text with no number.
	UnitFreeText = 18
)

func (p *Parameter) layout(c *coder) {
	c.s16(&p.Min)
	c.s16(&p.Max)
	c.s16(&p.Default)
	c.u7(&p.Unit)
	c.name(&p.Name)
	if c.tail(1, true) {
		c.bits(number(&p.PowerOfTen, 2), number(&p.IO, 4))
	}
}

// Value is a raw value, and whether it is greyed out.
type Value struct {
	Raw      int
	Disabled bool
}

func (v *Value) layout(c *coder) { c.flagged(&v.Raw, &v.Disabled) }

// Values are all of a slot's, by parameter number.
type Values []Value

func (v *Values) layout(c *coder) {
	repeated(c, (*[]Value)(v), 3, math.MaxInt16, func(value *Value) { value.layout(c) })
}

// Page is a group of parameters on the module's screen.
type Page struct {
	Name    string
	Numbers []int
}

// Pages are a slot's pages. Modules can end the reply mid-list; the complete pages are kept.
type Pages []Page

func (p *Pages) layout(c *coder) {
	n, complete := len(*p), 0
	c.u7(&n)
	repeated(c, (*[]Page)(p), 1, n, func(page *Page) {
		c.name(&page.Name)
		counted(c, &page.Numbers, c.u14)
		if c.err == nil {
			complete++
		}
	})
	if c.reading {
		*p, c.err = (*p)[:complete], nil
	}
}

// SlotCount is the number of slots in use and, on newer firmware, of each kind of bus.
type SlotCount struct {
	Slots int
	Buses Buses
}

// Buses counts the buses, which are numbered from 1 in this order.
type Buses struct{ Inputs, Outputs, Aux int }

func (s *SlotCount) layout(c *coder) {
	c.u7(&s.Slots)
	if c.tail(3, s.Buses != Buses{}) {
		c.u7(&s.Buses.Inputs)
		c.u7(&s.Buses.Outputs)
		c.u7(&s.Buses.Aux)
	}
}

// Routing lists the buses that a slot uses.
type Routing struct {
	Reads, Writes, Replaces, MappingReads []int
	// Wide is the layout of firmware 1.15 and later, which has 64 buses.
	Wide bool
}

func (r *Routing) layout(c *coder) {
	const masks, narrowBytes, wideBytes = 6, 5, 10
	size, firstBus := narrowBytes, 0
	if r.Wide = c.tail(masks*wideBytes, r.Wide); r.Wide {
		size, firstBus = wideBytes, 1
	}
	for _, buses := range [masks]*[]int{&r.Reads, &r.Writes, &r.Replaces, new([]int), new([]int), &r.MappingReads} {
		c.mask(buses, size, firstBus)
	}
}

// mask is a set of buses, seven to a byte, whose lowest bit stands for firstBus.
func (c *coder) mask(buses *[]int, size, firstBus int) {
	if c.reading {
		mask := c.take(size)
		for at := range 7 * size {
			if mask[at/7]>>(at%7)&1 != 0 && at+firstBus > 0 {
				*buses = append(*buses, at+firstBus)
			}
		}
		return
	}
	mask := make([]byte, size)
	for _, bus := range *buses {
		if at := bus - firstBus; at >= 0 && at < 7*size {
			mask[at/7] |= 1 << (at % 7)
		}
	}
	c.data = append(c.data, mask...)
}

// Load is processor use, in per cent.
type Load struct {
	Audio, Overall int
	Slots          []int
}

func (l *Load) layout(c *coder) {
	c.u7(&l.Audio)
	c.u7(&l.Overall)
	repeated(c, &l.Slots, 1, math.MaxInt8, c.u7)
}

// The screen's size, and its brightest level.
const (
	ScreenWidth  = 256
	ScreenHeight = 64
	ScreenWhite  = 15
)

// Screen is the display's pixels, in rows from the top left.
type Screen [ScreenWidth * ScreenHeight]byte

func (s *Screen) layout(c *coder) {
	c.u7(new(int))
	if c.reading {
		copy(s[:], c.take(len(s)))
	} else {
		c.data = append(c.data, s[:]...)
	}
}
