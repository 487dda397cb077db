package ir

import (
	"cmp"
	"slices"
	"time"

	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/codec"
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
		// A format for strings says nothing of other values.
		if slices.Contains(codec.Formats(), s.Text("format")) && s.Kinds()&^schema.Null != schema.String {
			goType = schema.GoType{}
		}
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

// Conversion ends the names of the codec's functions that read and write a [Custom] type.
func (t *Type) Conversion() string {
	switch format := t.Schema.Text("format"); {
	case t.GoType == schema.GoTime && format == "date":
		return "Date"
	case t.GoType == schema.GoTime:
		return "Time"
	case t.GoType == schema.GoDuration && format == "duration":
		return "ISODuration"
	case t.GoType == schema.GoDuration:
		return "Duration"
	case t.GoType == schema.GoBytes:
		return "Base64"
	}
	return "Any"
}

// checkDefault reports a default that one of the codec's conversions refuses, which would otherwise panic in a handler.
func (b *builder) checkDefault(t *Type, value *tree.Node) {
	var err error
	switch text := []byte(value.JSON()); t.Conversion() {
	case "Date":
		err = codec.ReadDate(text, new(time.Time))
	case "Time":
		err = codec.ReadTime(text, new(time.Time))
	case "ISODuration":
		err = codec.ReadISODuration(text, new(time.Duration))
	case "Duration":
		err = codec.ReadDuration(text, new(time.Duration))
	case "Base64":
		err = codec.ReadBase64(text, new([]byte))
	}
	if err != nil {
		b.findings.Add(value.Pos, "invalid-go-type", "the default is not a %s: %v", t.GoType, err)
	}
}
