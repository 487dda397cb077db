package rest

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// The reserved characters that can stay as they are without ending a value.
const (
	reservedInPath  = "/:@!$&'()*+,;=%"
	reservedInQuery = "/:@!$'()*,;=?%"
)

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func escape(text string) string { return escapeExcept(text, "") }

// escapeExcept percent-encodes all but the unreserved characters and those in kept. A % is kept only where it starts an escape.
func escapeExcept(text, kept string) string {
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		plain := isAlphanumeric(c) || strings.IndexByte("-._~", c) >= 0 || strings.IndexByte(kept, c) >= 0
		if plain && c == '%' {
			decoded, _ := hex.DecodeString(text[i+1 : min(i+3, len(text))])
			plain = len(decoded) == 1
		}
		if plain {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}

// escaper returns how the parameter's values are escaped in a URL or a form.
func (p *Parameter) escaper() func(string) string {
	kept := ""
	switch {
	case p.AllowReserved && p.In == "path":
		kept = reservedInPath
	case p.AllowReserved && p.In != "cookie":
		kept = reservedInQuery
	case p.MultiSegment:
		kept = "/"
	}
	return func(text string) string { return escapeExcept(text, kept) }
}

func verbatim(text string) string { return text }

// text returns a string's value, or any other value's JSON, so that a number keeps its digits.
func text(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

// member is an object's member, or with its index as the key, a list's item.
type member struct {
	key   string
	value gjson.Result
}

// members leaves out nulls, which only JSON can say. Any other value than a list or an object is its own one member.
func members(value gjson.Result) (list []member) {
	for key, item := range value.ForEach {
		if item.Type == gjson.Null {
			continue
		}
		if value.IsArray() {
			key.Str = strconv.Itoa(len(list))
		}
		list = append(list, member{key.Str, item})
	}
	return list
}

// terms returns a value's items; for an object, its keys and values in turn, or with joined as key=value.
func terms(value gjson.Result, joined bool, escape func(string) string) (list []string) {
	for _, m := range members(value) {
		switch term := escape(text(m.value)); {
		case !value.IsObject():
			list = append(list, term)
		case joined:
			list = append(list, escape(m.key)+"="+term)
		default:
			list = append(list, escape(m.key), term)
		}
	}
	return list
}

// expand writes a value in a style of paths and headers.
func (p *Parameter) expand(value gjson.Result, escape func(string) string) string {
	list := terms(value, p.Explode, escape)
	switch {
	case p.Style == "json":
		return escape(value.Raw)
	case p.Style == "label" && p.Explode:
		return "." + strings.Join(list, ".")
	case p.Style == "label":
		return "." + strings.Join(list, ",")
	case p.Style != "matrix":
		return strings.Join(list, cmp.Or(escape(separators[p.Style]), ","))
	case p.Explode && value.IsObject():
		return ";" + strings.Join(list, ";")
	case !p.Explode:
		list = []string{strings.Join(list, ",")}
	}
	var out strings.Builder
	for _, term := range list {
		out.WriteString(";" + escape(p.Name))
		if term != "" {
			out.WriteString("=" + term)
		}
	}
	return out.String()
}

// separators are those of the styles that join a list with something other than a comma.
var separators = map[string]string{"space": " ", "pipe": "|", "tab": "\t"}

// pair is a name, not yet escaped, and its value.
type pair struct{ name, value string }

// pairs writes a value in a style of queries, forms and cookies.
func (p *Parameter) pairs(value gjson.Result, escape func(string) string) (list []pair) {
	switch {
	case p.Style == "json":
		return []pair{{p.Name, escape(value.Raw)}}
	case p.Style == "deepObject":
		return p.nested(nil, p.Name, value, escape)
	case len(members(value)) == 0:
		return nil
	case p.Style != "form" && (p.Style != "" || p.In == "cookie"):
		return []pair{{p.Name, strings.Join(terms(value, false, escape), cmp.Or(escape(separators[p.Style]), ","))}}
	}
	fields := []member{{p.Name, value}}
	if value.IsObject() {
		fields = members(value)
	}
	for _, field := range fields {
		for _, item := range items(field.value) {
			list = append(list, pair{field.key, escape(text(item))})
		}
	}
	return list
}

// items returns a list's items, or the one value.
func items(value gjson.Result) []gjson.Result {
	return slices.DeleteFunc(value.Array(), func(item gjson.Result) bool { return item.Type == gjson.Null })
}

// nested goes on where OpenAPI leaves deepObject undefined, and numbers a list's items, as the APIs that use it do.
func (p *Parameter) nested(list []pair, name string, value gjson.Result, escape func(string) string) []pair {
	if value.Type != gjson.JSON {
		return append(list, pair{name, escape(text(value))})
	}
	for _, m := range members(value) {
		list = p.nested(list, name+"["+m.key+"]", m.value, escape)
	}
	return list
}

// encoded returns name=value for each of a value's pairs, as a URL has them.
func (p *Parameter) encoded(value gjson.Result) (list []string) {
	for _, pair := range p.pairs(value, p.escaper()) {
		list = append(list, escapeExcept(pair.name, "$")+"="+pair.value)
	}
	return list
}
