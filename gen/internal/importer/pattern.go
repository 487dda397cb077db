package importer

import (
	"regexp"
	"strings"
)

// patternPiece is an escape, a count, the start of a named group, or one character.
var patternPiece = regexp.MustCompile(`(?s)\\[pPux]\{[^}]*\}|\\.|\{\d+(,\d*)?\}|\(\?P<|.`)

var (
	respelt     = map[string]string{`\A`: "^", `\z`: "$", `\Z`: "$", "(?P<": "(?<", "{": `\{`, "}": `\}`, "]": `\]`}
	classEscape = regexp.MustCompile(`^\\[dDsSwWpP]`)
)

// portablePattern respells what other dialects allow, and ECMAScript with the u flag does not, with no change of meaning.
func portablePattern(pattern string) string {
	pieces, inClass := patternPiece.FindAllString(pattern, -1), false
	for i, piece := range pieces {
		needless := len(piece) > 1 && piece[0] == '\\' && !isWordByte(piece[1]) && !strings.Contains(`^$\.*+?()[]{}|/`, piece[1:]) && (piece != `\-` || !inClass)
		switch {
		case needless || piece == `\_`:
			pieces[i] = piece[1:]
		case inClass && piece == "-" && i+1 < len(pieces) && pieces[i+1] != "]" && (classEscape.MatchString(pieces[i-1]) || classEscape.MatchString(pieces[i+1])):
			pieces[i] = `\-`
		case inClass:
			inClass = piece != "]"
		case piece == "[":
			inClass = true
		case respelt[piece] != "":
			pieces[i] = respelt[piece]
		}
	}
	return strings.Join(pieces, "")
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
