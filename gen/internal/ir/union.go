package ir

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// branch is one alternative, with the keywords beside the oneOf or anyOf merged into it.
type branch struct {
	// site is the alternative as written.
	site, schema *schema.Schema
}

// alternatives returns a schema's branches if they are best held as a union.
// Otherwise, as for anyOf: [{required: [a]}, {required: [b]}], they are only a rule about one type.
func alternatives(s *schema.Schema) ([]branch, string) {
	keyword := "oneOf"
	if !s.Has(keyword) {
		keyword = "anyOf"
	}
	if !s.Has(keyword) || s.NeedsLibrary() {
		return nil, ""
	}
	common := s.Without(keyword, "title", "description", "default", "x-go-type")
	onlyType := !common.Without("type").Asserts()
	var branches []branch
	typed := true
	for _, site := range s.Get(keyword).List {
		typed = typed && (site.Kinds() != schema.Any || site.Flat().Has("properties"))
		merged := site
		if !onlyType || site.Kinds()&^common.Declared() != 0 {
			merged = schema.Join(common, site)
		}
		if typed = typed && merged.Kinds() != schema.Any; merged.Kinds() != 0 {
			branches = append(branches, branch{site, merged.Flat()})
		}
	}
	if len(branches) > 0 && (tagOf(withoutNull(branches)) != "" || (typed && !s.Has("properties", "items", "additionalProperties"))) {
		return branches, keyword
	}
	return nil, ""
}

func isNull(b branch) bool {
	return b.schema.Kinds() == schema.Null && !b.schema.Without("type", "const", "enum").Asserts()
}

func withoutNull(branches []branch) []branch {
	return slices.DeleteFunc(slices.Clone(branches), isNull)
}

// tagOf returns the required property that has a different constant string in each branch, or "".
func tagOf(branches []branch) string {
	if len(branches) < 2 {
		return ""
	}
	for _, property := range branches[0].schema.Properties() {
		tags := map[string]bool{}
		for _, b := range branches {
			if tag := tagValue(b.schema, property.Name); tag.Is(tree.String) {
				tags[tag.Text] = true
			}
		}
		if len(tags) == len(branches) {
			return property.Name
		}
	}
	return ""
}

func tagValue(s *schema.Schema, property string) *tree.Node {
	if s.Kinds() != schema.Object || !s.Requires(property) || s.Property(property) == nil {
		return nil
	}
	return constant(s.Property(property).Flat())
}

// choice fills in a union, or a nullable value if a branch is there only to allow null.
func (b *builder) choice(t *Type, branches []branch, keyword string) {
	if others := withoutNull(branches); len(others) < len(branches) {
		nullTwice := len(others) < len(branches)-1 || slices.ContainsFunc(others, func(o branch) bool { return o.schema.Kinds()&schema.Null != 0 })
		// A oneOf refuses a null that fits twice, which only the raw value's check can tell.
		if keyword == "anyOf" || !nullTwice {
			b.nullable(t, others, keyword)
		}
		return
	}
	t.Kind, t.Exclusive, t.Tag = Union, keyword == "oneOf", tagOf(branches)
	b.name(t)
	for _, alternative := range branches {
		if tag := alternative.schema.Property(t.Tag); t.Tag != "" && tag.Has("aliases") {
			b.findings.Add(tag.Get("aliases").Pos, "invalid-alias", "%q tells the variants apart, so it cannot have aliases", t.Tag)
		}
		variant := b.variant(t, alternative.site.Name, alternative.schema)
		if t.Tag != "" {
			variant.Tag = tagValue(alternative.schema, t.Tag).Text
			t.Registry = append(t.Registry, describeVariant(variant.Tag, alternative.schema, t.Tag))
		}
	}
}

// nullable fills in a value that is null, or else fits one of others.
func (b *builder) nullable(t *Type, others []branch, keyword string) {
	t.Kind = Nullable
	list := t.Schema.Get(keyword)
	list.List = nil
	for _, other := range others {
		list.List = append(list.List, other.site)
	}
	if t.Elem = b.typeOf(t.Schema.With(list)); t.Elem.Kind == Nullable {
		t.Elem = t.Elem.Elem
	}
	if t.Elem == nil || t.Elem.Kind == Raw {
		t.Kind, t.Elem = Raw, nil
	}
}

// unionOfKinds fills in the union for a list of types.
func (b *builder) unionOfKinds(t *Type, kinds []schema.Kinds) {
	t.Kind = Union
	b.name(t)
	for _, kind := range kinds {
		only := t.Schema.Only(kind).Without("description", "examples")
		only.Name = t.Name + goname.Suffix(kind.Names()[0])
		b.variant(t, only.Name, only)
	}
}

// variant adds an alternative to a union. Name is for the Go type that it needs if its own cannot join the union.
func (b *builder) variant(union *Type, name string, s *schema.Schema) *Variant {
	t := b.typeOf(s)
	v := &Variant{GoName: name, Form: Wrapped, Schema: s, Type: t}
	taken := slices.ContainsFunc(union.Variants, func(other *Variant) bool { return other.Type == t })
	switch {
	case (t.Kind == Struct || t.Kind == Enum) && t.Package == union.Package && !taken:
		v.GoName, v.Form = t.Name, Itself
	case !t.Named() && t.Kind != Nullable && t.Kind != Custom:
		v.Form = Defined
	case name == union.Name || name == t.Name || (t.Elem != nil && name == t.Elem.Name):
		v.GoName += "Variant"
	}
	if v.Label = strings.TrimPrefix(v.GoName, union.Name); v.Label == "" || v.Label != goname.Exported(v.Label) {
		v.Label = v.GoName
	}
	union.Variants = append(union.Variants, v)
	return v
}
