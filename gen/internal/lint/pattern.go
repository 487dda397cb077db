package lint

import (
	"regexp"
	"strings"
)

var (
	goOnlyGroup  = regexp.MustCompile(`^\(\?(P<|[a-zA-Z-]+[:)])`)
	posixClass   = regexp.MustCompile(`^\[:\^?[a-z]+:\]`)
	repetition   = regexp.MustCompile(`^\{\d+(,\d*)?\}`)
	sharedEscape = regexp.MustCompile(`^\\([dDsSwWbBfnrtv^$\\.*+?()[\]{}|/]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|[pP]\{(\w{1,2}|Letter|Number)\})`)
)

// goOnly returns the first piece of a Go pattern that ECMAScript with the u flag refuses or reads otherwise, or "".
func goOnly(pattern string) string {
	inClass := false
	for rest := pattern; rest != ""; {
		size := 1
		switch c := rest[0]; {
		case c == '\\':
			if size = len(sharedEscape.FindString(rest)); inClass && strings.HasPrefix(rest, `\-`) {
				size = 2
			} else if size == 0 {
				return rest[:min(2, len(rest))]
			}
		case inClass:
			if class := posixClass.FindString(rest); class != "" {
				return class
			}
			inClass = c != ']'
		case c == '[':
			inClass = true
		case c == '(' && goOnlyGroup.MatchString(rest):
			return goOnlyGroup.FindString(rest)
		case c == '{' && repetition.MatchString(rest):
			size = len(repetition.FindString(rest))
		case c == '{' || c == '}' || c == ']':
			return "a bare " + string(c)
		}
		rest = rest[size:]
	}
	return ""
}
