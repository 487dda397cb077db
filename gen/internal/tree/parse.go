package tree

import (
	"bytes"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tenon/tenon/gen/internal/diag"
)

// maxDepth bounds nesting, so that no document can overflow the stack.
const maxDepth = 500

// Parse reads one document: JSON if the file is named so or is JSON anyway, otherwise YAML.
// The error is a [diag.List].
func Parse(file string, data []byte) (*Node, error) {
	text, err := Text(file, data)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(path.Ext(file), ".json") {
		return parseJSON(file, text)
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if node, err := parseJSON(file, text); err == nil {
			return node, nil
		}
	}
	return parseYAML(file, text)
}

// Text returns a file's content as UTF-8 with \n line ends, whatever its byte order mark says.
func Text(file string, data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil {
		return nil, syntaxError(diag.Start(file), "%v", err)
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		if r == 0 || (r == utf8.RuneError && size == 1) {
			return nil, syntaxError((&cursor{file: file, text: text}).at(i), "this is not UTF-8 text; save the file as UTF-8")
		}
		i += size
	}
	return text, nil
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

func syntaxError(pos diag.Pos, format string, args ...any) error {
	return diag.List{{Pos: pos, Severity: diag.Error, Rule: "syntax", Message: fmt.Sprintf(format, args...)}}
}

// add appends a member, unless the object has its key already.
func (n *Node) add(member Member, seen map[string]diag.Pos) error {
	if first, repeated := seen[member.Key]; repeated {
		return syntaxError(member.Pos, "the key %q is already given on line %d; keep one", member.Key, first.Line)
	}
	seen[member.Key] = member.Pos
	n.Members = append(n.Members, member)
	return nil
}
