package bind

import (
	"encoding/json"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/internal/route"
)

// Text returns a value as a URI, a prompt or the name of a state holds it.
func Text[T any](value T, encode func(*codec.Encoder, *T)) string {
	text, _ := codec.Marshal(&value, encode) // what cannot be encoded is no text
	return unquoted(text)
}

// unquoted leaves anything but a string as JSON.
func unquoted(value json.RawMessage) string {
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return text
}

func members[P any](params P, encode func(*codec.Encoder, *P)) (values map[string]json.RawMessage) {
	_ = json.Unmarshal([]byte(Text(params, encode)), &values) // likewise
	return values
}

// Texts returns each of the parameters that are present, as text.
func Texts[P any](params P, encode func(*codec.Encoder, *P)) map[string]string {
	texts := map[string]string{}
	for name, value := range members(params, encode) {
		texts[name] = unquoted(value)
	}
	return texts
}

// URI fills in a template's variables, as RFC 6570 has it.
func URI[P any](template string, params P, encode func(*codec.Encoder, *P)) string {
	values := map[string]any{}
	for name, value := range members(params, encode) {
		var items []json.RawMessage
		if values[name] = unquoted(value); value[0] == '[' && json.Unmarshal(value, &items) == nil {
			texts := make([]string, len(items))
			for i, item := range items {
				texts[i] = unquoted(item)
			}
			values[name] = texts
		}
	}
	uri, _ := route.Expand(template, values) // the generator has checked the template
	return uri
}
