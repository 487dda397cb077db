// Package jsondoc edits JSON objects as text, so that the fields it is not
// asked about keep their order and their exact spelling. Its input is valid JSON.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// Field is a member of an object. Value is JSON text.
type Field struct{ Name, Value string }

// Object returns the text of an object.
func Object(fields ...Field) string {
	text := append(make([]byte, 0, 512), '{')
	for i, field := range fields {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(gjson.AppendJSONString(text, field.Name), ':'), field.Value...)
	}
	return string(append(text, '}'))
}

// Array returns the text of an array of JSON texts.
func Array(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

// Fields returns an object's members in order, and none for any other value.
// Of members with the same name the last counts, as in JavaScript.
func Fields(object string) []Field {
	value := gjson.Parse(object)
	if !value.IsObject() {
		return nil
	}
	var fields []Field
	place := map[string]int{}
	for name, member := range value.ForEach {
		if i, repeated := place[name.Str]; repeated {
			fields[i].Value = member.Raw
			continue
		}
		place[name.Str] = len(fields)
		fields = append(fields, Field{name.Str, member.Raw})
	}
	return fields
}

// Member returns the named member of an object. Unlike a gjson path, name may hold any character.
func Member(object, name string) gjson.Result {
	return gjson.Get(object, gjson.Escape(name))
}

// With returns the object with one member set.
func With(object, name, value string) string {
	fields := Fields(object)
	if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		fields[i].Value = value
		return Object(fields...)
	}
	return Object(append(fields, Field{name, value})...)
}

// Without returns the object less the named members.
func Without(object string, names ...string) string {
	return Object(slices.DeleteFunc(Fields(object), func(f Field) bool { return slices.Contains(names, f.Name) })...)
}

// Of returns the JSON text of a value that is known to have one.
func Of(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// Text returns the JSON of a string.
func Text(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return Of(text)
		}
	}
	return `"` + text + `"`
}

// Compact returns the text without insignificant space.
func Compact(text string) string { return gjson.Get(text, "@ugly").Raw }

// Canonical returns a text that is the same for equal values, however they are spelt. Integers keep all their digits.
func Canonical(text string) string {
	if !gjson.Valid(text) {
		return text
	}
	return string(appendCanonical(make([]byte, 0, len(text)), gjson.Parse(text)))
}

func appendCanonical(text []byte, value gjson.Result) []byte {
	switch {
	case value.IsObject():
		text = append(text, '{')
		fields := Fields(value.Raw)
		slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
		for _, field := range fields {
			text = append(gjson.AppendJSONString(text, field.Name), ':')
			text = append(appendCanonical(text, gjson.Parse(field.Value)), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), '}')
	case value.IsArray():
		text = append(text, '[')
		for _, item := range value.ForEach {
			text = append(appendCanonical(text, item), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), ']')
	case value.Type == gjson.String:
		return gjson.AppendJSONString(text, value.Str)
	case value.Type == gjson.Number && strings.ContainsAny(value.Raw, ".eE") && !math.IsInf(value.Num, 0):
		return strconv.AppendFloat(text, value.Num, 'f', -1, 64)
	}
	return append(text, value.Raw...)
}

// Equal reports whether two texts hold the same value.
func Equal(a, b string) bool { return a == b || Canonical(a) == Canonical(b) }

// Strings returns the strings of an array, leaving out its other items.
func Strings(array gjson.Result) []string {
	if !array.IsArray() {
		return nil
	}
	var all []string
	for _, item := range array.ForEach {
		if item.Type == gjson.String {
			all = append(all, item.Str)
		}
	}
	return all
}

// Depth returns how deeply the text nests.
func Depth(text string) int {
	deepest, _ := Measure(text)
	return deepest
}

// Measure returns how deeply the text nests, and the steps that it takes to walk. A walk passes over
// a value, and over each 32 bytes, once for every level that they are in.
func Measure(text string) (deepest, steps int) {
	depth, levelBytes, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		levelBytes += depth
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		case c == ',' || c == ':':
			steps += depth
		}
	}
	return deepest, steps + levelBytes/32
}

// Valid reports whether any text is JSON, and shallow enough to walk.
func Valid(text string) bool { return Depth(text) <= codec.MaxDepth && gjson.Valid(text) }

// IsObject reports whether any text is a [Valid] object.
func IsObject(text string) bool { return Valid(text) && gjson.Parse(text).IsObject() }
