package codec

import (
	"regexp/syntax"
	"unicode/utf8"
)

// classRun matches the patterns that ids and colours have, such as
// ^#[0-9a-f]{6}$, ten times faster than the regexp package does: anchored ASCII
// classes in a row, where one that varies in length shares no byte with the next.
type classRun []byteClass

type byteClass struct {
	has [256]bool
	// most is -1 for no bound.
	least, most int
}

// newClassRun returns nil for a pattern of any other form.
func newClassRun(pattern string) classRun {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || re.Op != syntax.OpConcat || len(re.Sub) < 3 ||
		re.Sub[0].Op != syntax.OpBeginText || re.Sub[len(re.Sub)-1].Op != syntax.OpEndText {
		return nil
	}
	var run classRun
	for _, part := range re.Sub[1 : len(re.Sub)-1] {
		for _, piece := range splitLiteral(part) {
			class, ok := newByteClass(piece)
			if !ok || (len(run) > 0 && !run[len(run)-1].endsBefore(&class)) {
				return nil
			}
			run = append(run, class)
		}
	}
	return run
}

// splitLiteral makes a piece of each character of fixed text.
func splitLiteral(re *syntax.Regexp) (pieces []*syntax.Regexp) {
	if re.Op != syntax.OpLiteral {
		return []*syntax.Regexp{re}
	}
	for _, r := range re.Rune {
		pieces = append(pieces, &syntax.Regexp{Op: re.Op, Flags: re.Flags, Rune: []rune{r}})
	}
	return pieces
}

// endsBefore reports whether the class can take all that it may, and leave next nothing to want back.
func (c *byteClass) endsBefore(next *byteClass) bool {
	for b, has := range c.has {
		if has && next.has[b] {
			return c.least == c.most
		}
	}
	return c.least == c.most || next.least > 0
}

func newByteClass(re *syntax.Regexp) (byteClass, bool) {
	class := byteClass{least: 1, most: 1}
	switch re.Op {
	case syntax.OpStar:
		class.least, class.most, re = 0, -1, re.Sub[0]
	case syntax.OpPlus:
		class.most, re = -1, re.Sub[0]
	case syntax.OpRepeat:
		class.least, class.most, re = re.Min, re.Max, re.Sub[0]
	}
	ranges := re.Rune
	if re.Op == syntax.OpLiteral && len(ranges) == 1 && re.Flags&syntax.FoldCase == 0 {
		ranges = []rune{ranges[0], ranges[0]}
	} else if re.Op != syntax.OpCharClass {
		return class, false
	}
	for i := 0; i < len(ranges); i += 2 {
		if ranges[i+1] >= utf8.RuneSelf {
			return class, false
		}
		for c := ranges[i]; c <= ranges[i+1]; c++ {
			class.has[c] = true
		}
	}
	return class, true
}

func (run classRun) matches(s string) bool {
	for i := range run {
		class, n := &run[i], 0
		for n < len(s) && n != class.most && class.has[s[n]] {
			n++
		}
		if n < class.least {
			return false
		}
		s = s[n:]
	}
	return s == ""
}
