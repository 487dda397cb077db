package ir

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/gen/internal/schema"
)

// overrides reads the Go types that tenon.yaml gives to formats.
func (b *builder) overrides() {
	for i := range b.spec.Server.Overrides {
		override := &b.spec.Server.Overrides[i]
		goType, ok := schema.ParseGoType(override.GoType)
		if _, repeated := b.resolver.Overrides[override.Format]; repeated {
			b.findings.Add(b.places.Of(&override.Format), "invalid-value", "the format %q has an override already; keep one", override.Format)
		} else if !ok {
			b.findings.Add(b.places.Of(&override.GoType), "invalid-value", "goType is %q; it must be %s", override.GoType, schema.WantGoType)
			goType = schema.GoString
		}
		b.resolver.Overrides[override.Format] = goType
	}
}

// goTypeOf returns the type that a flat schema names, or that its format has been given. It is zero if there is none.
func (b *builder) goTypeOf(s *schema.Schema) schema.GoType {
	goType, named := schema.ParseGoType(s.Text("x-go-type"))
	if _, listed := s.Values(); !named && !listed {
		goType = b.resolver.Overrides[s.Text("format")]
	}
	if goType == schema.GoString {
		if s.Kinds()&^schema.Null != schema.String {
			b.findings.Add(s.Pos, "invalid-go-type", "string needs type: string")
		}
		return schema.GoType{}
	}
	return goType
}

// custom fills in a type of the engineer's own, or a pointer to one if the schema takes null.
func (b *builder) custom(t *Type, goType schema.GoType) {
	s := t.Schema
	if kinds := s.Kinds(); kinds&schema.Null != 0 && kinds != schema.Any {
		t.Kind, t.Elem = Nullable, b.typeOf(s.Only(kinds&^schema.Null))
		return
	}
	t.Kind, t.GoType = Custom, goType
	format, isString := s.Text("format"), s.Kinds() == schema.String
	need := ""
	switch {
	case goType == schema.GoTime && (!isString || !slices.Contains([]string{"date-time", "date", ""}, format)):
		need = "type: string, and the format date-time or date"
	case goType == schema.GoDuration && (!isString || !slices.Contains([]string{"duration", ""}, format)):
		need = "type: string, and either format: duration for PT90S, or no format for 90s"
	case goType == schema.GoBytes && (!isString || (s.Text("contentEncoding") != "base64" && format != "byte")):
		need = "type: string and contentEncoding: base64"
	}
	if need != "" {
		b.findings.Add(cmp.Or(s.Get("x-go-type").Pos, s.Pos), "invalid-go-type", "%s needs %s", goType, need)
	}
	if goType.Path != "" && !slices.Contains(b.model.Imports, goType.Path) {
		b.model.Imports = append(b.model.Imports, goType.Path)
	}
}
