package ir

import (
	"slices"

	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/catalog"
)

// formKeywords are all that the protocol lets a form's field have. The answer is still checked against the whole schema.
var formKeywords = []string{
	"type", "title", "description", "default", "enum", "oneOf", "anyOf", "const", "items",
	"minLength", "maxLength", "format", "minimum", "maximum", "minItems", "maxItems",
}

var formFormats = []string{"email", "uri", "date", "date-time"}

func (b *builder) elicitation(source *specformat.Form) *Elicitation {
	e := &Elicitation{Source: source, GoName: b.goName(source, source.GoName, source.Name), Values: b.value(source.Schema)}
	if e.Values.Type.Kind != Struct {
		b.findings.Add(e.Values.Schema.Pos, "not-an-object", "a form's schema must have type: object and properties")
	}
	fields := tree.NewObject()
	for _, field := range e.Values.Type.Fields {
		kinds := field.Schema.Kinds()
		choices := field.Const == nil && field.Type.Kind == Array && field.Type.Elem.Kind == Enum
		if !choices && (len(kinds.Split()) != 1 || kinds&(schema.String|schema.Number|schema.Boolean) == 0) {
			b.findings.Add(field.Pos, "invalid-form", "a client cannot show %q, which is %s; a form holds strings, numbers, booleans, enums and lists of an enum", field.Name, field.Schema.Describe())
			continue
		}
		if field.Schema.Secret() {
			b.findings.Add(field.Pos, "invalid-form", "the protocol forbids asking for a secret in a form; take %q from a secret flag", field.Name)
		}
		shown := field.Schema.Advertised().Set("type", tree.NewString(kinds.Names()[0]))
		shown.Members = slices.DeleteFunc(shown.Members, func(m tree.Member) bool {
			return !slices.Contains(formKeywords, m.Key) || (m.Key == "format" && !slices.Contains(formFormats, m.Value.Text))
		})
		fields.Set(field.Name, shown)
	}
	requested := tree.NewObject().Set("type", tree.NewString("object")).Set("properties", fields).Set("required", e.Values.Schema.Flat().Value("required"))
	e.Requested = catalog.JSON(requested.JSON())
	return e
}
