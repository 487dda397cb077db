package tree

import (
	"fmt"
	"unicode/utf8"

	"github.com/tenon/tenon/gen/internal/diag"
)

// MaxDepth bounds nesting, so that no document can overflow the stack.
const MaxDepth = 500

// PosAt returns the place of an offset in a file's text.
func PosAt(file string, text []byte, offset int) diag.Pos {
	return (&cursor{file: file, text: text}).at(offset)
}

// cursor turns ascending offsets into places.
type cursor struct {
	file                 string
	text                 []byte
	offset, line, column int
}

func (c *cursor) at(offset int) diag.Pos {
	for ; c.offset < min(offset, len(c.text)); c.offset++ {
		if b := c.text[c.offset]; b == '\n' {
			c.line, c.column = c.line+1, 0
		} else if utf8.RuneStart(b) {
			c.column++
		}
	}
	return diag.Pos{File: c.file, Line: c.line + 1, Column: c.column + 1}
}

// SyntaxError is the error for text that cannot be read.
func SyntaxError(pos diag.Pos, format string, args ...any) error {
	return diag.List{{Pos: pos, Severity: diag.Error, Rule: "syntax", Message: fmt.Sprintf(format, args...)}}
}

// Add appends a member, unless the object has its key already.
func (n *Node) Add(member Member, seen map[string]diag.Pos) error {
	if first, repeated := seen[member.Key]; repeated {
		return SyntaxError(member.Pos, "the key %q is already given on line %d; keep one", member.Key, first.Line)
	}
	seen[member.Key] = member.Pos
	n.Members = append(n.Members, member)
	return nil
}
