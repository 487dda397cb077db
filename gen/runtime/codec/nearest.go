package codec

import (
	"fmt"
	"strings"
	"unicode"
)

// maxCompared bounds the quadratic comparison; longer text is nobody's typo.
const maxCompared = 128

// Nearest returns the candidate that name is most likely a misspelling of, or "".
// Case, spaces, hyphens and underscores do not count as differences.
func Nearest(name string, candidates []string) string {
	folded := fold(name)
	if near := closest(folded, candidates, min((len(folded)+1)/3, 3)); near != "" {
		return near
	}
	// Failing that, the only candidate that holds the name, or that the name holds.
	only := ""
	for _, candidate := range candidates {
		a, b := string(folded), string(fold(candidate))
		if min(len(a), len(b)) >= 4 && (strings.Contains(a, b) || strings.Contains(b, a)) {
			if only != "" {
				return ""
			}
			only = candidate
		}
	}
	return only
}

// Suggest ends a message about an unknown name with `; did you mean "nearest"?`, or with nothing.
func Suggest(name string, candidates []string) string {
	if near := Nearest(name, candidates); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

// misspelling is a stricter [Nearest], for when a wrong guess would refuse a valid key.
func misspelling(name string, candidates []string) string {
	folded := fold(name)
	return closest(folded, candidates, min(len(folded)/4, 2))
}

func closest(name []rune, candidates []string, allowed int) string {
	best := ""
	if len(name) == 0 {
		return best
	}
	for _, candidate := range candidates {
		other := fold(candidate)
		if max(len(name)-len(other), len(other)-len(name)) > allowed {
			continue
		}
		if n := distance(name, other); n <= allowed {
			best, allowed = candidate, n-1
		}
	}
	return best
}

func fold(s string) []rune {
	if len(s) > maxCompared {
		return nil
	}
	folded := make([]rune, 0, len(s))
	for _, r := range s {
		if r != '_' && r != '-' && r != ' ' {
			folded = append(folded, unicode.ToLower(r))
		}
	}
	return folded
}

// distance counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
