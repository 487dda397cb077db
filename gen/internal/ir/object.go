package ir

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// object fills in a struct, or a map if the schema names no property.
func (b *builder) object(t *Type) {
	s := t.Schema
	checked := []string{"required", "minProperties", "maxProperties", "propertyNames"}
	additional := s.Get("additionalProperties").Sub
	if s.Has("patternProperties") {
		additional = nil // which schema an unnamed property has depends on its name, so Rest checks them
	} else {
		checked = append(checked, "properties", "additionalProperties")
	}
	t.leave(checked...)
	closed := additional != nil && additional.Flat().Never
	typed := additional != nil && additional.Flat().Asserts()
	if len(s.Properties())+len(s.Required()) == 0 && !closed && (typed || !s.Has("properties")) {
		t.Kind = Map
		t.Elem = b.typeOrAnything(additional)
		return
	}
	t.Kind = Struct
	b.name(t)
	for _, property := range s.Properties() {
		t.Fields = append(t.Fields, b.field(property.Name, property.Schema, s.Requires(property.Name)))
	}
	for _, name := range s.Required() {
		if s.Property(name) == nil {
			t.Fields = append(t.Fields, &Field{Name: name, Pos: s.Pos, GoName: goname.Field(name), Schema: s.Anything(), Type: b.typeOrAnything(additional), Required: true})
		}
	}
	b.checkAliases(s)
	if closed {
		return
	}
	if t.Extra = "Extra"; slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.GoName == t.Extra }) {
		t.Extra = "AdditionalProperties"
	}
	if typed {
		t.Elem = b.typeOf(additional)
	}
}

func (b *builder) field(name string, s *schema.Schema, required bool) *Field {
	flat := s.Flat()
	f := &Field{Name: name, Pos: s.Pos, GoName: cmp.Or(s.Text("x-go-field"), goname.Field(name)), Schema: flat, Required: required, Aliases: s.Aliases(), Tags: attributes(s.Value("x-go-tags"))}
	if f.Const = constant(flat); f.Const != nil && required {
		return f
	}
	f.Const, f.Type = nil, b.typeOf(s)
	if value := flat.Value("default"); value != nil && !required {
		b.defaults = append(b.defaults, f)
	}
	return f
}

func (b *builder) checkAliases(s *schema.Schema) {
	for _, property := range s.Properties() {
		for _, alias := range property.Schema.Value("aliases").Elements() {
			if s.Property(alias.Text) != nil || s.Requires(alias.Text) || s.Called(alias.Text).Name != property.Name {
				b.findings.Add(alias.Pos, "invalid-alias", "%q already names a property of this object; remove one of the two", alias.Text)
			}
		}
	}
}

// constant returns the only value that a flat schema allows, if it plainly allows just one.
func constant(s *schema.Schema) *tree.Node {
	if values, _ := s.Values(); len(values) == 1 && s.Kinds() != 0 && !s.Without("type", "const", "enum").Asserts() {
		return values[0]
	}
	return nil
}

// settleDefaults keeps the defaults that their Go types can hold. JSON Schema lets a default be invalid; lint reports that.
func (b *builder) settleDefaults() {
	for _, f := range b.defaults {
		value := f.Schema.Value("default")
		fits := schema.KindOf(value)&f.Schema.Kinds() != 0
		switch f.Type.Kind {
		case String, Bool, Enum, Number:
		case Float:
			fits = fits && len(value.Text) < 300 && schema.Rat(value).Num().BitLen() < 1000
		case Int:
			fits = fits && schema.Rat(value).Num().IsInt64()
		case Uint:
			fits = fits && schema.Rat(value).Num().IsUint64()
		default:
			fits = fits && len(Faults(f.Schema, value)) == 0
		}
		if fits {
			f.Default = value
		}
		if fits && f.Type.Kind == Custom {
			b.checkDefault(f.Type, value)
		}
	}
}
