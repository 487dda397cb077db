package codec

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// fault is a [Fault] whose pointer is not yet worked out: the value at offset,
// or its member, or the place below it.
type fault struct {
	offset  int
	member  *string
	below   string
	message string
}

// count counts a fault, and reports whether it is also to be spelt out.
func (d *Decoder) count() bool {
	d.faultCount++
	// A fault near the top says that a branch is the wrong one; a deep one, that it is the right one with a slip in it.
	d.trials.score += 1 << max(0, 6-2*(d.depth-d.trials.depth))
	return d.spellsOut()
}

// spellsOut reports whether the next fault will be shown, and so is worth wording.
func (d *Decoder) spellsOut() bool {
	return d.trials.running == 0 && d.broken == nil && len(d.faults) < maxReported
}

// counts is [Decoder.count] for a rule that trusted data is excused from.
func (d *Decoder) counts() bool { return d.enforcing() && d.count() }

// enforcing is true in trials even for trusted data, since the rules tell a union's variants apart.
func (d *Decoder) enforcing() bool { return !d.opts.Trusted || d.trials.running > 0 }

func (d *Decoder) record(offset int, message string) {
	d.faults = append(d.faults, fault{offset: offset, message: message})
}

func (d *Decoder) recordMember(object int, name, message string) {
	d.faults = append(d.faults, fault{offset: object, member: &name, message: message})
}

// mismatch reports that the value just read cannot be held by its Go type.
func (d *Decoder) mismatch(want string) {
	d.mismatched = true
	if d.count() {
		d.record(d.start, d.found(d.start)+"; expected "+want)
	}
}

// Refuse reports that the value just read is not what want describes, unless it had the wrong type anyway.
func (d *Decoder) Refuse(want string) {
	if !d.mismatched && d.counts() {
		d.record(d.start, d.found(d.start)+"; expected "+want)
	}
}

// Forbid consumes a value where the schema allows none.
func (d *Decoder) Forbid() {
	d.Skip()
	if d.counts() {
		d.record(d.start, "is not allowed here")
	}
}

func (d *Decoder) report() *Error {
	if d.broken != nil {
		return &Error{Faults: []Fault{{Message: d.broken.message}}}
	}
	return &Error{Faults: locate(d.buf, d.faults), Omitted: d.faultCount - len(d.faults)}
}

// found describes the value at offset.
func (d *Decoder) found(offset int) string {
	scan := Decoder{buf: d.buf, pos: offset}
	switch kind := kindOf[d.buf[offset]]; {
	case kind == Array:
		return "found an array"
	case kind == Object:
		return "found an object"
	case kind == String && d.hides(offset):
		return "found a string, which is not shown"
	case kind == Number && d.hides(offset):
		return "found a number, which is not shown"
	case kind == String:
		return "found the string " + quote(string(scan.text()))
	}
	scan.Skip()
	return "found " + shorten(string(d.buf[offset:scan.pos]))
}

// shorten cuts a caller's text so that it cannot flood a message.
func shorten(s string) string {
	const most = 80
	if len(s) <= most {
		return s
	}
	end := most
	for !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + "…"
}

func quote(s string) string { return strconv.Quote(shorten(s)) }

func list[T ~string](names []T) string {
	const most = 40
	quoted := make([]string, 0, len(names))
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, quote(string(name)))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

func oneOf[T ~string](names []T) string {
	if len(names) == 1 {
		return list(names)
	}
	return "one of " + list(names)
}

func suggestion[T ~string](found string, names []T) string {
	candidates := make([]string, len(names))
	for i, name := range names {
		candidates[i] = string(name)
	}
	return Suggest(found, candidates)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func span(least, most int, noun string) string {
	switch {
	case most < 0:
		return "at least " + plural(least, noun)
	case least == most:
		return "exactly " + plural(least, noun)
	case least == 0:
		return "at most " + plural(most, noun)
	}
	return fmt.Sprintf("%d to %s", least, plural(most, noun))
}
