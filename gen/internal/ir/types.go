package ir

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// typeOf returns the Go type of a schema, the same one each time.
func (b *builder) typeOf(s *schema.Schema) *Type {
	s = s.Flat().Identity
	if t := b.types[s]; t != nil {
		return t
	}
	kinds := s.Kinds()
	branches, keyword := alternatives(s)
	goType := b.goTypeOf(s)
	if len(branches) == 1 && goType == (schema.GoType{}) {
		return b.typeOf(branches[0].schema)
	}
	t := &Type{Schema: s}
	b.types[s], b.order = t, append(b.order, t)
	parts := kinds.Split()
	switch {
	case goType == schema.GoRaw || kinds&^schema.Null == 0:
	case goType != schema.GoType{} && goType != schema.GoNumber:
		b.custom(t, goType)
	case kinds == schema.String && b.enum(t):
	case branches != nil:
		b.choice(t, branches, keyword)
	case len(parts) == 1:
		b.single(t, parts[0])
	case s.NeedsLibrary() || s.Has("allOf", "anyOf", "oneOf", "not", "if"):
	case kinds&schema.Null != 0 && (len(parts) == 2 || s.Has("type")) && kinds != schema.Any:
		t.Kind = Nullable
		t.Elem = b.typeOf(s.Only(kinds &^ schema.Null))
	case s.Has("type") && kinds != schema.Any:
		b.unionOfKinds(t, parts)
	}
	return t
}

// single fills in a type whose values are all of one kind.
func (b *builder) single(t *Type, kind schema.Kinds) {
	s := t.Schema
	switch kind {
	case schema.Boolean:
		t.Kind = Bool
		t.leave()
	case schema.String:
		t.Kind = String
		t.leave("minLength", "maxLength", "pattern", "format")
	case schema.Integer, schema.Number:
		t.Kind = b.numberKind(s, kind)
		t.leave("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
	case schema.Array:
		t.Kind = Array
		if s.Has("prefixItems") {
			t.Elem = b.anything()
			t.leave("minItems", "maxItems")
			return
		}
		t.Elem = b.typeOrAnything(s.Get("items").Sub)
		t.leave("items", "minItems", "maxItems")
	case schema.Object:
		b.object(t)
	}
}

func (b *builder) numberKind(s *schema.Schema, kind schema.Kinds) Kind {
	switch {
	case b.goTypeOf(s) == schema.GoNumber:
		return Number
	case kind != schema.Integer:
		return Float
	case s.Has("minimum") && schema.Rat(s.Value("minimum")).Sign() >= 0 &&
		(s.Text("format") == "uint64" || schema.Rat(s.Value("maximum")).Cmp(big.NewRat(math.MaxInt64, 1)) > 0):
		return Uint
	}
	return Int
}

// leave sets Rest to all but the keywords that decoding into the type checks.
func (t *Type) leave(checked ...string) {
	if t.Schema.NeedsLibrary() {
		t.Rest = t.Schema
		return
	}
	if !t.Schema.Value("uniqueItems").True() {
		checked = append(checked, "uniqueItems")
	}
	if rest := t.Schema.Only(t.Schema.Kinds()).Without(append(checked, "type")...); rest.Asserts() {
		t.Rest = rest
	}
}

func (b *builder) anything() *Type { return &Type{Kind: Raw} }

func (b *builder) typeOrAnything(s *schema.Schema) *Type {
	if s == nil {
		return b.anything()
	}
	return b.typeOf(s)
}

// enum fills in a type whose schema lists its strings, by enum or as alternative constants.
func (b *builder) enum(t *Type) bool {
	s, keyword := t.Schema, "enum"
	sources := []*schema.Schema{s}
	if !s.Has("enum") {
		if keyword = "oneOf"; !s.Has(keyword) {
			keyword = "anyOf"
		}
		sources = s.Get(keyword).List
	}
	var values, descriptions []string
	for _, source := range sources {
		source = source.Flat()
		listed, ok := source.Values()
		if !ok || (source != s && source.Without("type", "const", "enum").Asserts()) {
			return false
		}
		for _, value := range listed {
			repeated := slices.Contains(values, value.Text)
			if repeated && keyword == "oneOf" {
				return false
			}
			if value.Kind == tree.String && !repeated && source.Declared()&schema.String != 0 {
				values, descriptions = append(values, value.Text), append(descriptions, describeConstant(source, s, listed))
			}
		}
	}
	if len(values) == 0 {
		return false
	}
	t.Kind = Enum
	b.name(t)
	for i, suffix := range goname.Distinct(values) {
		if suffix == "Values" || (suffix == "Examples" && len(t.Examples()) > 0) {
			suffix += "Value" // the type's own list has that name
		}
		t.Constants = append(t.Constants, Constant{GoName: t.Name + suffix, Value: values[i], Description: descriptions[i]})
	}
	t.leave(keyword)
	return true
}

func describeConstant(source, enum *schema.Schema, values []*tree.Node) string {
	if source == enum || len(values) > 1 {
		return ""
	}
	return source.Text("description")
}

// name declares a type in the package of the folder that holds its schema.
func (b *builder) name(t *Type) {
	t.Name, t.Package = t.Schema.Name, b.packages[t.Schema.Folder]
	// One schema gives several types when it is narrowed, or read under several dynamic anchors.
	for n := 2; slices.ContainsFunc(b.atPlace[t.Schema.Pos], func(other *Type) bool { return other.Name == t.Name }); n++ {
		t.Name = t.Schema.Name + strconv.Itoa(n)
	}
	b.atPlace[t.Schema.Pos] = append(b.atPlace[t.Schema.Pos], t)
	t.Package.Types = append(t.Package.Types, t)
}

// settleRecursion deals with the types that Go cannot declare because they contain themselves.
func (b *builder) settleRecursion() {
	for _, t := range b.order {
		// With no name on the way round, as in a list of lists of lists, the value is kept as text.
		elem := t.Elem
		for steps := 0; elem != nil && !elem.Named() && elem != t && steps < len(b.order); steps++ {
			elem = elem.Elem
		}
		if elem == t && !t.Named() {
			*t = Type{Kind: Raw, Schema: t.Schema}
		}
		if t.Kind == Struct && holdsByValue(t, t, map[*Type]bool{}) {
			b.findings.Add(t.Schema.Pos, "endless-value", "%s requires a %[1]s within it, so no value can be valid; make one of the properties on the way optional", t.Name)
		}
	}
}

func holdsByValue(t, target *Type, seen map[*Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	return slices.ContainsFunc(t.Fields, func(f *Field) bool {
		return f.Required && f.Const == nil && f.Type.Kind == Struct && (f.Type == target || holdsByValue(f.Type, target, seen))
	})
}
