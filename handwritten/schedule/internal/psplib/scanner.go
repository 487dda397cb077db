package psplib

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// maxCount bounds the activities, modes, links and resources that a file claims.
const maxCount = 10_000_000

// scanner reads words into an instance. It keeps its first error, after which every number is the least allowed, and [scanner.upTo] stops.
type scanner struct {
	Instance
	rest  string
	words []string // what is left of the current line
	line  int
	// inRow keeps reading from running on into the next line.
	inRow bool
	err   error
}

// upTo counts from 1.
func (s *scanner) upTo(last int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 1; i <= last && s.err == nil && yield(i); {
			i++
		}
	}
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d: %s", max(s.line, 1), fmt.Sprintf(format, args...))
	}
}

// nextLine moves to the next line that has words, if there is one.
func (s *scanner) nextLine() bool {
	for s.words = nil; len(s.words) == 0 && s.rest != ""; s.line++ {
		line, rest, _ := strings.Cut(s.rest, "\n")
		s.words, s.rest = strings.Fields(line), rest
	}
	return len(s.words) > 0
}

// row starts a record that takes exactly one line.
func (s *scanner) row(what string) {
	s.endRow()
	if s.inRow = true; s.err == nil && !s.nextLine() {
		s.fail("the file ends where %s should be", what)
	}
}

func (s *scanner) endRow() {
	if len(s.words) > 0 {
		s.fail("%.20q is more than the counts allow for; correct the counts or remove it", s.words[0])
	}
}

// end requires that nothing is left.
func (s *scanner) end() {
	if len(s.words) == 0 {
		s.nextLine()
	}
	s.endRow()
}

func (s *scanner) word(what string) string {
	switch {
	case s.err != nil:
	case len(s.words) == 0 && s.inRow:
		s.fail("the line ends where %s should be", what)
	case len(s.words) == 0 && !s.nextLine():
		s.fail("the file ends where %s should be", what)
	default:
		word := s.words[0]
		s.words = s.words[1:]
		return word
	}
	return ""
}

func (s *scanner) parse(word, what string, lo, hi int64) int64 {
	v, err := strconv.ParseInt(word, 10, 64)
	switch {
	case s.err != nil:
	case err == nil && lo <= v && v <= hi:
		return v
	case lo == hi:
		s.fail("%s should be %d, not %.20q", what, lo, word)
	default:
		s.fail("%s should be a whole number from %d to %d, not %.20q", what, lo, hi, word)
	}
	return lo
}

func (s *scanner) number(what string, lo, hi int) int {
	return int(s.parse(s.word(what), what, int64(lo), int64(hi)))
}

func (s *scanner) count(what string) int { return s.number(what, 0, maxCount) }

func (s *scanner) amount(what string) int64 { return s.parse(s.word(what), what, 0, model.MaxAmount) }
