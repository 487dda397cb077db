// Package words has the pieces that the toolsets' messages are made of.
package words

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Listed is how many items a message spells out; the rest are counted.
const Listed = 10

// Quote quotes a user's text, cut short if it is long.
func Quote(text string) string { return strconv.Quote(Excerpt(text, 120)) }

// Excerpt returns at most limit characters of the text, and an ellipsis if there were more.
func Excerpt(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return text[:i] + "…"
		}
		limit--
	}
	return text
}

// List quotes the first few names and counts the rest.
func List(names []string) string { return ListWith(names, Quote) }

// ListWith is [List] with another way to show a name.
func ListWith(names []string, show func(string) string) string { return First(Listed, names, show) }

// First shows at most limit names, and counts the rest.
func First(limit int, names []string, show func(string) string) string {
	var shown []string
	for _, name := range names[:min(len(names), limit)] {
		shown = append(shown, show(name))
	}
	if len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-limit)
	}
	return strings.Join(shown, ", ")
}

// Bare shows a name as it is.
func Bare(name string) string { return name }

// Suggest quotes a name that was not found, with the candidate that was probably meant.
func Suggest(name string, candidates []string) string {
	if nearest := codec.Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("%s (did you mean %s?)", Quote(name), Quote(nearest))
	}
	return Quote(name)
}

// Count returns "1 card", "2 bodies" or "3 people".
func Count(n int, noun string) string {
	irregular := map[string]string{"person": "people", "nebula": "nebulae"}
	return strconv.Itoa(n) + " " + english.PluralWord(n, noun, irregular[noun])
}

// Number shows a number to four significant digits.
func Number(x float64) string { return strconv.FormatFloat(x, 'g', 4, 64) }

// Distinct returns the items without repeats, in order of first appearance.
func Distinct(items []string) []string {
	seen := make(map[string]bool, len(items))
	distinct := make([]string, 0, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			distinct = append(distinct, item)
		}
	}
	return distinct
}

// Cap keeps the first limit messages and counts the rest.
func Cap(messages []string, limit int) []string {
	if len(messages) <= limit {
		return messages
	}
	return append(messages[:limit:limit], fmt.Sprintf("and %d more", len(messages)-limit))
}

// Set returns the items as a set.
func Set(items []string) map[string]bool {
	members := make(map[string]bool, len(items))
	for _, item := range items {
		members[item] = true
	}
	return members
}

// IsPlain reports whether a name is short, and means the same as a file's name and in a URL.
func IsPlain(name string) bool {
	return name != "" && len(name) <= 100 && name[0] != '.' && !strings.ContainsFunc(name, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && !strings.ContainsRune("-_.,", c)
	})
}
