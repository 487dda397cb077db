// Package goname decides the Go name of everything in a spec.
package goname

import (
	"fmt"
	"go/token"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var initialisms = strings.Fields(`ACL API ASCII CPU CSS CSV CV DNS EOF GUID HTML HTTP HTTPS ID IP JSON JWT MIDI MIME
	PDF PNG RPC SQL SSH SVG TCP TLS TTL UDP UI UID URI URL UTF8 UUID XML YAML`)

var symbols = map[rune]string{
	'+': "Plus", '-': "Minus", '*': "Star", '/': "Slash", '<': "Less", '>': "Greater", '=': "Equal", '!': "Not",
	'.': "Dot", '_': "Underscore", ' ': "Space", '$': "Dollar", '@': "At", '#': "Hash", '%': "Percent", '&': "And",
}

// Words splits at separators and at changes of case: "userID_v2" is user, ID, v2.
func Words(s string) []string {
	var words []string
	for _, part := range strings.FieldsFunc(s, isSeparator) {
		runes, from := []rune(part), 0
		for i := 1; i < len(runes); i++ {
			endsCapitals := i+1 < len(runes) && unicode.IsLower(runes[i+1]) && (runes[i+1] != 's' || i+2 < len(runes) && unicode.IsLower(runes[i+2]))
			if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || endsCapitals) {
				words, from = append(words, string(runes[from:i])), i
			}
		}
		words = append(words, string(runes[from:]))
	}
	return words
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Suffix is s in Go's mixed caps, to follow another name; it may start with a digit.
func Suffix(s string) string {
	var name strings.Builder
	for _, word := range Words(s) {
		upper := strings.ToUpper(word)
		stem, plural := strings.CutSuffix(upper, "S")
		switch {
		case slices.Contains(initialisms, upper):
			name.WriteString(upper)
		case plural && slices.Contains(initialisms, stem):
			name.WriteString(stem + "s")
		default:
			first, size := utf8.DecodeRuneInString(word)
			name.WriteString(string(unicode.ToUpper(first)) + strings.ToLower(word[size:]))
		}
	}
	if name.Len() == 0 {
		return Spelt(s)
	}
	return name.String()
}

// Exported is s as an exported identifier.
func Exported(s string) string { return exported(Suffix(s)) }

func exported(name string) string {
	if !token.IsExported(name) {
		return "X" + name
	}
	return name
}

// Property is the suffix for a property's name. Symbols that are more than separators are spelt out, so "+1" and "-1" differ.
func Property(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return isSeparator(r) && !strings.ContainsRune("_-. /$", r) }) {
		return Spelt(s)
	}
	return Suffix(s)
}

// Field is the name of a property's field.
func Field(s string) string { return exported(Property(s)) }

// Spelt is [Suffix] with symbols in words, to tell "a-b" from "a_b".
func Spelt(s string) string {
	var spelt strings.Builder
	for _, r := range s {
		switch word, known := symbols[r]; {
		case known:
			spelt.WriteString(" " + word + " ")
		case isSeparator(r):
			fmt.Fprintf(&spelt, " u%x ", r)
		default:
			spelt.WriteRune(r)
		}
	}
	if s == "" {
		return "Empty"
	}
	return Suffix(spelt.String())
}

// Distinct returns a different suffix for each of values. Only values that
// collide get longer ones, and those do not depend on the order.
func Distinct(values []string) []string {
	names := make([]string, len(values))
	for _, rename := range []func(string) string{Suffix, Spelt, hashed} {
		count := map[string]int{}
		for _, name := range names {
			count[name]++
		}
		for i, value := range values {
			if names[i] == "" || count[names[i]] > 1 {
				names[i] = rename(value)
			}
		}
	}
	return names
}

func hashed(s string) string {
	hash := fnv.New32a()
	hash.Write([]byte(s))
	return fmt.Sprintf("%s%08X", Spelt(s), hash.Sum32())
}

// reservedPackages are names that generated and scaffolded files need for something else, or that the go command gives a meaning.
var reservedPackages = strings.Fields(`bind bool catalog codec conformance content context documentation dynamic error errors fmt init
	json main nil runtime runtimetest server shared strconv string testing`)

// Package is the package name for a toolset.
func Package(toolset string) string {
	name := strings.ToLower(strings.Join(Words(toolset), ""))
	if token.IsKeyword(name) || slices.Contains(reservedPackages, name) {
		return name + "tools"
	}
	return name
}

// File is s as a file name: lower-case words joined by separator.
func File(s, separator string) string {
	if words := Words(s); len(words) > 0 {
		return strings.ToLower(strings.Join(words, separator))
	}
	return strings.ToLower(Spelt(s))
}
