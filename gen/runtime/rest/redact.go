package rest

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// shortSecret is the length under which a secret could be part of any word, and so is only sought as a whole one.
const shortSecret = 8

// redactor replaces secrets with the names of their variables, in the spellings in which an API may echo them.
type redactor []spelling

type spelling struct{ text, label string }

func (r *redactor) add(variable, secret string) {
	if secret == "" {
		return
	}
	texts := []string{secret}
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		texts = append(texts, encoding.EncodeToString([]byte(secret)))
		// Within a longer text a secret starts at any of a group's three bytes, and shares its first and last characters with its neighbours.
		for shift := 0; shift < 3 && len(secret) >= shortSecret; shift++ {
			shifted := make([]byte, shift, shift+len(secret))
			texts = append(texts, encoding.EncodeToString(append(shifted, secret...))[(shift*8+5)/6:(shift+len(secret))*8/6])
		}
	}
	if digits := hex.EncodeToString([]byte(secret)); len(secret) >= shortSecret {
		texts = append(texts, digits, strings.ToUpper(digits))
	}
	for _, text := range texts {
		if !slices.ContainsFunc(*r, func(s spelling) bool { return s.text == text }) {
			*r = append(*r, spelling{text, "[" + variable + "]"})
		}
	}
	// One secret may hold another.
	slices.SortStableFunc(*r, func(a, b spelling) int { return len(b.text) - len(a.text) })
}

func (r redactor) redact(text string) string {
	var starts [256]bool
	for _, s := range r {
		starts[s.text[0]], starts['%'], starts['\\'], starts['&'] = true, true, true, true
	}
	var out strings.Builder
	from := 0
	for i := 0; i < len(text); i++ {
		if !starts[text[i]] {
			continue
		}
		for _, s := range r {
			n := spelt(text[i:], s.text)
			if n == 0 || len(s.text) < shortSecret && (inWord(text, i-1) || inWord(text, i+n)) {
				continue
			}
			out.WriteString(text[from:i] + s.label)
			from = i + n
			i = from - 1
			break
		}
	}
	if from == 0 {
		return text
	}
	return out.String() + text[from:]
}

func (r redactor) error(err error) error {
	if message := r.redact(err.Error()); message != err.Error() {
		return errors.New(message)
	}
	return err
}

func inWord(text string, i int) bool { return 0 <= i && i < len(text) && isAlphanumeric(text[i]) }

// spelt returns the length of secret at the start of text, where any of its characters may be escaped, or 0.
func spelt(text, secret string) int {
	if strings.HasPrefix(text, secret) {
		return len(secret)
	}
	at := 0
	for secret != "" {
		if at == len(text) {
			return 0
		}
		switch char, size := unescape(text[at:]); {
		case size > 0 && strings.HasPrefix(secret, char):
			at, secret = at+size, secret[len(char):]
		case text[at] == secret[0]:
			at, secret = at+1, secret[1:]
		default:
			return 0
		}
	}
	return at
}

// unescape reads an escape of URLs, JSON or HTML at the start of text, and one more of URLs or JSON that it is wrapped in. Size is 0 if there is none.
func unescape(text string) (char string, size int) {
	switch text[0] {
	case '+':
		return " ", 1
	case '%':
		for _, prefix := range []string{"%25", "%"} {
			if rest, ok := strings.CutPrefix(text, prefix); ok && len(rest) >= 2 {
				if decoded, err := hex.DecodeString(rest[:2]); err == nil {
					return string(decoded), len(prefix) + 2
				}
			}
		}
	case '\\':
		for _, prefix := range []string{`\\\`, `\\`, `\`} {
			rest, ok := strings.CutPrefix(text, prefix)
			if ok && rest != "" && (rest[0] == '/' || rest[0] == '"') {
				return rest[:1], len(prefix) + 1
			}
			if ok && len(rest) >= len("u0000") && rest[0] == 'u' {
				if code, err := strconv.ParseUint(rest[1:5], 16, 16); err == nil {
					return string(utf8.AppendRune(nil, rune(code))), len(prefix) + len("u0000")
				}
			}
		}
		if strings.HasPrefix(text, `\\`) {
			return `\`, 2
		}
	case '&':
		if end := strings.IndexByte(text[:min(len(text), len("&#x0000;"))], ';'); end > 0 {
			return html.UnescapeString(text[:end+1]), end + 1
		}
	}
	return "", 0
}
