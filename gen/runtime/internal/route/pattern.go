package route

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	stduritemplate "github.com/std-uritemplate/std-uritemplate/go/v2"
)

// RFC 6570 says how a template expands, but not how to go back. A pattern does that, in
// linear time, and also takes a URI that was typed by hand with nothing encoded.
type pattern struct {
	regexp *regexp.Regexp
	// variables are in the order of the regexp's groups.
	variables []variable
}

type variable struct {
	name string
	// first stands before an exploded variable's items, and separator between a list's.
	first, separator string
	list             bool
}

var expression = regexp.MustCompile(`\{([+#./;?&]?)([^{}]*)\}`)

// specs returns the names of an expression's variables, and whether each is exploded.
func specs(list string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for spec := range strings.SplitSeq(list, ",") {
			spec, exploded := strings.CutSuffix(spec, "*")
			if name, _, _ := strings.Cut(spec, ":"); !yield(name, exploded) {
				return
			}
		}
	}
}

// compile makes the pattern of a template that has no query. Lists names the variables that take several values.
func compile(template string, lists []string) pattern {
	var p pattern
	source, from := "(?s)^", 0
	for _, match := range expression.FindAllStringSubmatchIndex(template, -1) {
		source += literal(template[from:match[0]])
		operator, first := template[match[2]:match[3]], true
		for name, exploded := range specs(template[match[4]:match[5]]) {
			v := variable{name: name, separator: ",", list: slices.Contains(lists, name)}
			source += v.group(operator, first, exploded)
			p.variables, first = append(p.variables, v), false
		}
		from = match[1]
	}
	p.regexp = regexp.MustCompile(source + literal(template[from:]) + "$")
	return p
}

// group returns the regular expression of one variable, and notes how its items are set apart.
func (v *variable) group(operator string, first, exploded bool) string {
	comma := ","
	if first {
		comma = ""
	}
	switch operator {
	case "":
		return comma + `([^/]+?)`
	case "+":
		return comma + `(.+?)`
	case "#":
		return `(?:` + cmp.Or(comma, "#") + `(.*?))?`
	case ";":
		operator += v.name + "="
	}
	if exploded {
		v.first, v.separator = operator, operator
		return `((?:` + regexp.QuoteMeta(operator) + `[^/]*?)*?)`
	}
	if name, named := strings.CutSuffix(operator, "="); named {
		return `(?:` + regexp.QuoteMeta(name) + `(?:=([^/;]*?))?)?`
	}
	return `(?:` + regexp.QuoteMeta(operator) + `([^/]*?))?`
}

// literal matches fixed text, whether or not the characters that a URI cannot hold are percent-encoded.
func literal(text string) string {
	var source strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if isEncoded(text) {
			size = 3
			source.WriteString(`(?i:` + text[:size] + `)`)
		} else if encoded := encodeLiteral(string(r)); encoded != string(r) {
			source.WriteString(`(?:` + regexp.QuoteMeta(string(r)) + `|(?i:` + encoded + `))`)
		} else {
			source.WriteString(regexp.QuoteMeta(string(r)))
		}
		text = text[size:]
	}
	return source.String()
}

func isEncoded(text string) bool {
	_, err := url.PathUnescape(text[:min(3, len(text))])
	return text[0] == '%' && err == nil
}

// encodeLiteral percent-encodes what a URI cannot hold, as RFC 6570, section 3.1, has it.
func encodeLiteral(text string) string {
	var encoded strings.Builder
	for i := range len(text) {
		if c := text[i]; (c > ' ' && c < 0x7f && !strings.Contains("\"%<>\\^`|", text[i:i+1])) || isEncoded(text[i:]) {
			encoded.WriteByte(c)
		} else {
			fmt.Fprintf(&encoded, "%%%02X", c)
		}
	}
	return encoded.String()
}

// match adds the variables' values to into, and reports whether text fits.
func (p pattern) match(text string, into map[string]string, decode func(string) (string, error)) bool {
	groups := p.regexp.FindStringSubmatch(text)
	if groups == nil {
		return false
	}
	for i, v := range p.variables {
		if groups[i+1] != "" {
			into[v.name] = v.value(strings.TrimPrefix(groups[i+1], v.first), decode)
		}
	}
	return true
}

// value decodes a variable's text. A list becomes a JSON array, unless it is written as one.
func (v variable) value(text string, decode func(string) (string, error)) string {
	whole := unescape(text, decode)
	if !v.list || (strings.HasPrefix(whole, "[") && json.Valid([]byte(whole))) {
		return whole
	}
	items := strings.Split(text, v.separator)
	for i, item := range items {
		items[i] = unescape(item, decode)
	}
	array, _ := json.Marshal(items) // strings always marshal
	return string(array)
}

// unescape takes text that is not percent-encoded, such as "50%", as it stands.
func unescape(text string, decode func(string) (string, error)) string {
	if decoded, err := decode(text); err == nil {
		return decoded
	}
	return text
}

// Expand fills in a template. A value is a string or a []string.
func Expand(template string, values map[string]any) (string, error) {
	// Templates in use have hyphens in their names, which the RFC wants encoded.
	hyphens := strings.NewReplacer("-", "%2D")
	named := make(map[string]any, len(values))
	for name, value := range values {
		named[hyphens.Replace(name)] = value
	}
	uri, err := stduritemplate.Expand(expression.ReplaceAllStringFunc(encodeLiteral(template), hyphens.Replace), named)
	return strings.ReplaceAll(uri, "%2D", "-"), err
}
