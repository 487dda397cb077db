// Package wire reads the envelope of a JSON-RPC message in one pass, and
// writes replies without reflection. Start at [Parse].
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// maxDepth leaves a call's arguments all their levels, inside the message and its params.
const maxDepth = codec.MaxDepth + 2

var errTooDeep = errors.New("too deep")

// scanner checks JSON syntax and finds where values begin and end. After its
// first error it stands at the end of the data, so that every loop stops.
type scanner struct {
	data  []byte
	pos   int
	depth int
	err   error
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
	s.pos = len(s.data)
}

func (s *scanner) expected(what string) {
	if s.pos >= len(s.data) {
		s.fail(fmt.Errorf("it ends where %s should follow", what))
		return
	}
	s.fail(fmt.Errorf("found %q at byte %d, expected %s", s.data[s.pos:s.pos+1], s.pos+1, what))
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) end() {
	if s.peek(); s.pos < len(s.data) {
		s.expected("the end of the message")
	}
}

func (s *scanner) value() []byte {
	first := s.peek()
	start := s.pos
	switch first {
	case '{':
		s.members(func([]byte) { s.value() })
	case '[':
		s.items(func() { s.value() })
	case '"':
		s.text()
	case 't':
		s.word("true")
	case 'f':
		s.word("false")
	case 'n':
		s.word("null")
	default:
		s.number()
	}
	return s.data[start:s.pos]
}

// enter steps into an object or an array, and reports whether it has content.
func (s *scanner) enter(closer byte) bool {
	if s.depth == maxDepth {
		s.fail(errTooDeep)
		return false
	}
	s.pos++
	if s.accept(closer) {
		return false
	}
	s.depth++
	return true
}

// more steps over a comma, or out of an object or an array.
func (s *scanner) more(closer byte) bool {
	if s.accept(',') {
		return true
	}
	if !s.accept(closer) {
		s.expected(`"," or "` + string(closer) + `"`)
	}
	s.depth--
	return false
}

// members calls each with every quoted key of an object; each must read the value.
func (s *scanner) members(each func(quoted []byte)) {
	for more := s.enter('}'); more; more = s.more('}') {
		if s.peek() != '"' {
			s.expected("a key in double quotes")
			return
		}
		start := s.pos
		s.text()
		key := s.data[start:s.pos]
		if !s.accept(':') {
			s.expected(`":"`)
			return
		}
		each(key)
	}
}

func (s *scanner) items(each func()) {
	for more := s.enter(']'); more; more = s.more(']') {
		each()
	}
}

func (s *scanner) text() {
	data := s.data
	for i := s.pos + 1; i < len(data); i++ {
		c := data[i]
		if !special[c] {
			continue
		}
		if c == '"' {
			s.pos = i + 1
			return
		}
		size := escapeSize(data[i:])
		if size == 0 {
			s.pos = i
			s.expected("a printable character or a valid escape")
			return
		}
		i += size - 1
	}
	s.pos = len(data)
	s.expected("a closing quote")
}

// special marks the bytes that cannot stand for themselves in a JSON string.
var special = func() (table [256]bool) {
	for c := range ' ' {
		table[c] = true
	}
	table['"'], table['\\'] = true, true
	return table
}()

// escapeSize returns the length of the escape that data starts with, or 0.
func escapeSize(data []byte) int {
	if data[0] != '\\' || len(data) < 2 {
		return 0
	}
	switch data[1] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 2
	case 'u':
		if len(data) >= 6 && len(bytes.TrimLeft(data[2:6], "0123456789abcdefABCDEF")) == 0 {
			return 6
		}
	}
	return 0
}

func (s *scanner) word(word string) {
	if !bytes.HasPrefix(s.data[s.pos:], []byte(word)) {
		s.expected("a value")
		return
	}
	s.pos += len(word)
}

func (s *scanner) number() {
	s.skip('-', '-')
	if !s.skip('0', '0') {
		s.digits("a value")
	}
	if s.skip('.', '.') {
		s.digits("a digit")
	}
	if s.skip('e', 'E') {
		s.skip('+', '-')
		s.digits("a digit")
	}
}

func (s *scanner) skip(a, b byte) bool {
	if s.pos == len(s.data) || s.data[s.pos] != a && s.data[s.pos] != b {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) digits(what string) {
	start := s.pos
	for s.pos < len(s.data) && s.data[s.pos]-'0' <= 9 {
		s.pos++
	}
	if s.pos == start {
		s.expected(what)
	}
}

// Unquote returns the text of a valid JSON value if it is a string, and nil
// otherwise. The result may share memory with value.
func Unquote(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' {
		return nil
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		return nil
	}
	return []byte(text)
}

// Members calls each for every member of a valid JSON value, and reports whether it is an object.
func Members(object []byte, each func(key, value []byte)) bool {
	s := scanner{data: object}
	if s.peek() != '{' {
		return false
	}
	s.members(func(key []byte) { each(Unquote(key), s.value()) })
	return true
}
