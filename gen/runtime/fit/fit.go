// Package fit cuts a result down to a number of bytes, such as a share of
// runtime.ResultBudget. [Count] pages a list, [Messages] shortens a list of
// warnings, [Text] a string, and [JSON] a document of any shape.
package fit

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Size returns the length of a value's JSON, given its generated encoder.
func Size[T any](value *T, encode func(*codec.Encoder, *T)) int {
	encoded, _ := codec.Marshal(value, encode) // what cannot be encoded fails when the result is sent
	return len(encoded)
}

// Count returns how many of the first items fit in a JSON array of budget bytes.
// A page needs at least one, or the caller could never get past it: use max(1, n).
func Count[T any](items []T, budget int, encode func(*codec.Encoder, *T)) int {
	return CountFunc(len(items), budget, func(i int) int { return Size(&items[i], encode) })
}

// CountFunc is [Count] for n items of any kind. It asks for their sizes in
// order, and for none after the first that does not fit, so size may build the item.
func CountFunc(n, budget int, size func(i int) int) int {
	for i := range n {
		if budget -= size(i) + len(","); budget < 0 {
			return i
		}
	}
	return n
}

// Strings is [Count] for a list of strings.
func Strings[S ~string](items []S, budget int) int {
	return CountFunc(len(items), budget, func(i int) int { return quotedSize(string(items[i])) })
}

// Messages returns the first messages that fit in about budget bytes, and then
// "and N more". If even the first is too long, it is cut.
func Messages(messages []string, budget int) []string {
	n := Strings(messages, budget)
	if n == len(messages) {
		return messages
	}
	kept := slices.Clip(messages[:n])
	if n == 0 {
		kept = []string{Text(messages[0], budget)}
	}
	if rest := len(messages) - len(kept); rest > 0 {
		kept = append(kept, fmt.Sprintf("and %d more", rest))
	}
	return kept
}

const ellipsis = "…"

// Text returns text if it takes at most budget bytes as a JSON string, and otherwise its start and an ellipsis.
func Text(text string, budget int) string {
	if len(text) <= budget && quotedSize(text) <= budget {
		return text
	}
	budget -= len(`""` + ellipsis)
	for i := range len(text) {
		if budget -= escapedSize(text[i]); budget < 0 {
			return text[:runeStart(text, i)] + ellipsis
		}
	}
	return text
}

func runeStart(text string, i int) int {
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

func quotedSize(text string) int {
	size := len(`""`)
	for i := range len(text) {
		size += escapedSize(text[i])
	}
	return size
}

func escapedSize(c byte) int {
	switch {
	case c == '"' || c == '\\' || c == '\n':
		return len(`\n`)
	case c < ' ':
		return len(`\u0000`)
	}
	return 1
}
