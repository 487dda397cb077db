package codec

import (
	"fmt"
	"regexp"
	"sync"
	"unicode/utf8"
)

// String reads a string.
func (d *Decoder) String() string {
	if d.pos < len(d.buf) && d.buf[d.pos] == '"' {
		d.start, d.mismatched = d.pos, false
	} else if d.Expect(String, "a string") == 0 {
		return ""
	}
	return d.keep(d.text())
}

// stringBlock is small, since a string that is held on to holds its whole block.
const stringBlock = 64

// keep copies text into a string. Short ones share a block, which saves most of their allocations.
func (d *Decoder) keep(text []byte) string {
	if len(text) > stringBlock/2 {
		return string(text)
	}
	if d.block.Cap()-d.block.Len() < len(text) {
		d.block.Reset()
		d.block.Grow(stringBlock)
	}
	from := d.block.Len()
	d.block.Write(text)
	return d.block.String()[from:]
}

// Enum reads one of values.
func Enum[T ~string](d *Decoder, values []T) T {
	if d.next() != '"' {
		d.Skip()
		d.mismatch(oneOf(values))
		return ""
	}
	d.start, d.mismatched = d.pos, false
	text := d.text()
	for _, value := range values {
		if string(value) == string(text) {
			return value
		}
	}
	if d.counts() {
		d.record(d.start, d.found(d.start)+"; expected "+oneOf(values)+suggestion(string(text), values))
	}
	return T(text)
}

// Length requires the string just read to have from least to most characters; -1 is no bound.
func (d *Decoder) Length(s string, least, most int) {
	if d.mismatched || surelyFits(s, least, most) {
		return
	}
	if n := utf8.RuneCountInString(s); (n < least || (most >= 0 && n > most)) && d.counts() {
		d.record(d.start, fmt.Sprintf("%s, of %s; expected %s", d.found(d.start), plural(n, "character"), span(least, most, "character")))
	}
}

// surelyFits spares most strings a count, since a character takes one to four bytes.
func surelyFits(s string, least, most int) bool {
	return len(s) >= 4*least-3 && (most < 0 || len(s) <= most)
}

// Pattern is a regular expression that is compiled at first use.
type Pattern struct {
	// Source is in Go's syntax.
	Source string

	built, compiled sync.Once
	ascii           automaton
	general         *regexp.Regexp
}

// Match requires the string just read to match a pattern.
func (d *Decoder) Match(s string, p *Pattern) {
	if !p.Matches(s) {
		d.Refuse("a string that matches " + p.Source)
	}
}

// Matches reports whether the pattern occurs in s.
func (p *Pattern) Matches(s string) bool {
	p.built.Do(func() { p.ascii = newAutomaton(p.Source) })
	if matches, decided := p.ascii.match(s); decided {
		return matches
	}
	p.compiled.Do(func() { p.general = regexp.MustCompile(p.Source) })
	return p.general.MatchString(s)
}

// Format requires the string just read to have a format.
func (d *Decoder) Format(s string, f *Format) {
	if !f.valid(s) {
		d.Refuse(fmt.Sprintf("the format %s, such as %q", f.name, f.example))
	}
}
