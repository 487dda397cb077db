package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/internal/tree"
)

// Flat returns a schema that allows exactly the same values, with $ref and allOf
// merged into it. What cannot be merged stays in allOf. Its subschemas are not flattened.
func (s *Schema) Flat() *Schema {
	if s.flat == nil {
		s.flat = s.flatten()
	}
	return s.flat
}

func (s *Schema) flatten() *Schema {
	var parts []*Schema
	var own, unevaluated []Keyword
	for _, keyword := range s.Keywords {
		switch {
		case keyword.Name == "allOf" || (keyword.Name == "$ref" && keyword.Sub != nil):
			parts = append(parts, keyword.Subschemas()...)
		case keyword.Name == "unevaluatedProperties" || keyword.Name == "unevaluatedItems":
			unevaluated = append(unevaluated, keyword)
		default:
			own = append(own, keyword)
		}
	}
	flat := s.derive(own)
	// Parts that only annotate do not make a new type: allOf: [{$ref: a}, {description: b}] is still a.
	asserting := slices.DeleteFunc(slices.Clone(parts), func(p *Schema) bool { return !p.Flat().Asserts() })
	if len(asserting) == 0 && len(parts) == 1 {
		asserting = parts
	}
	if len(asserting) == 1 && !flat.Asserts() && len(unevaluated) == 0 && !s.Has("x-go-name", "x-go-type", "x-near-miss", "x-blanks") {
		return describeAnew(asserting[0].Flat(), parts, own)
	}
	var unmerged []*Schema
	for _, part := range slices.Backward(parts) {
		flat.Never = flat.Never || part.Flat().Never
		if merged, ok := merge(part.Flat(), flat); ok {
			flat.Keywords = merged
		} else {
			unmerged = append(unmerged, part)
		}
	}
	if flat.Has("type") && flat.Declared() == 0 {
		flat.Never = true
	}
	if len(unmerged) > 0 {
		flat.Keywords = set(flat.Keywords, Keyword{Name: "allOf", List: append(unmerged, flat.Get("allOf").List...)})
	}
	flat.addUnevaluated(unevaluated)
	flat.markRequestRules()
	return flat
}

// describeAnew returns base under other annotations.
func describeAnew(base *Schema, parts []*Schema, own []Keyword) *Schema {
	described := base.Without(ofProperty...)
	described.Identity = base.Identity
	for _, part := range parts {
		if part.Flat() != base {
			own = append(slices.Clone(part.Flat().Keywords), own...)
		}
	}
	for _, keyword := range own {
		described.Keywords = set(described.Keywords, keyword)
	}
	return described
}

// addUnevaluated adds the keywords that must come after all merging. With
// nothing else that evaluates properties, unevaluated ones are additional ones.
func (s *Schema) addUnevaluated(unevaluated []Keyword) {
	for _, keyword := range unevaluated {
		if keyword.Name == "unevaluatedProperties" && !s.Has("$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas") {
			keyword.Name = "additionalProperties"
		}
		if !s.Has(keyword.Name) {
			s.Keywords = append(s.Keywords, keyword)
		}
	}
}

// NeedsLibrary reports whether a flat schema has a keyword that is not compiled.
func (s *Schema) NeedsLibrary() bool {
	return s.Has("unevaluatedProperties", "unevaluatedItems", "$ref")
}

// ofProperty are the keywords about a property, and not about the schema that it refers to.
var ofProperty = []string{"x-go-field", "x-go-tags", "aliases"}

// notInherited are the annotations that are true of a schema but not of one that extends it.
var notInherited = []string{"x-go-name", "x-go-field", "x-go-tags", "aliases", "x-advertise", "x-attributes", "x-lint-ignore", "examples", "$defs"}

// merge returns keywords that allow what both flat schemas allow. Where both annotate, over wins.
func merge(base, over *Schema) ([]Keyword, bool) {
	if base.NeedsLibrary() || !independent(base, over) || !independent(over, base) {
		return nil, false
	}
	merged := slices.DeleteFunc(slices.Clone(base.Keywords), func(k Keyword) bool { return slices.Contains(notInherited, k.Name) })
	for _, keyword := range over.Keywords {
		if other := base.Get(keyword.Name); other.Asserts() && keyword.Asserts() {
			var ok bool
			if keyword, ok = intersect(other, keyword); !ok {
				return nil, false
			}
		} else if other.Asserts() {
			continue
		}
		merged = set(merged, keyword)
	}
	return merged, true
}

// independent reports whether a's keywords keep their meaning beside b's. Some
// keywords, such as additionalProperties, are read together with their neighbours.
func independent(a, b *Schema) bool {
	if additional := a.Get("additionalProperties").Sub; additional != nil && additional.Asserts() {
		if b.Has("patternProperties") || slices.ContainsFunc(b.Properties(), func(p Named) bool { return a.Property(p.Name) == nil }) {
			return false
		}
	}
	together := func(names ...string) bool { return a.Has(names...) && b.Has(names...) }
	clashingItems := a.Has("prefixItems") && b.Has("items", "prefixItems")
	return !clashingItems && !together("if", "then", "else") && !together("contains", "minContains", "maxContains")
}

// intersect joins two uses of one keyword.
func intersect(a, b Keyword) (Keyword, bool) {
	switch b.Name {
	case "type":
		declared := func(k Keyword) Kinds { return (&Schema{Keywords: []Keyword{k}}).Declared() }
		b.Value = typeKeyword(declared(a) & declared(b)).Value
	case "required":
		b.Value = tree.NewStrings(union(a.Value.Strings(), b.Value.Strings())...)
	case "enum":
		b.Value = tree.NewArray(slices.DeleteFunc(slices.Clone(b.Value.Items), func(value *tree.Node) bool {
			return !slices.ContainsFunc(a.Value.Items, func(other *tree.Node) bool { return tree.Equal(value, other) })
		})...)
	case "properties":
		b.Named = joinProperties(a.Named, b.Named)
	case "items", "additionalProperties", "propertyNames":
		b.Sub = Join(a.Sub, b.Sub)
	case "allOf":
		b.List = slices.Concat(a.List, b.List)
	case "minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties":
		return tighter(a, b, 1), true
	case "maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties":
		return tighter(a, b, -1), true
	default:
		return b, keywords[b.Name].holds == HoldsNone && tree.Equal(a.Value, b.Value)
	}
	return b, true
}

func tighter(a, b Keyword, sign int) Keyword {
	if order := Rat(a.Value).Cmp(Rat(b.Value)); order == sign || (order == 0 && b.Implied) {
		return a
	}
	return b
}

func union(a, b []string) []string {
	return append(a, slices.DeleteFunc(b, func(name string) bool { return slices.Contains(a, name) })...)
}

func joinProperties(base, over []Named) []Named {
	joined := slices.Clone(base)
	for _, property := range over {
		if i := slices.IndexFunc(joined, func(p Named) bool { return p.Name == property.Name }); i >= 0 {
			property.Schema = Join(joined[i].Schema, property.Schema)
			joined[i] = property
		} else {
			joined = append(joined, property)
		}
	}
	return joined
}

// Join returns a schema, in over's place, that allows what both allow.
// The same set of schemas always gives the same one, so joining recursive schemas ends.
func Join(base, over *Schema) *Schema {
	var parts []*Schema
	var ids []int
	for _, s := range []*Schema{base, over} {
		leaves := s.parts
		if leaves == nil {
			leaves = []*Schema{s}
		}
		for _, leaf := range leaves {
			if !slices.Contains(parts, leaf) {
				parts, ids = append(parts, leaf), append(ids, leaf.id)
			}
		}
	}
	if len(parts) == 1 {
		return over
	}
	slices.SortFunc(ids, cmp.Compare)
	r, key := over.resolver, fmt.Sprint(ids)
	if r.joined[key] == nil {
		keywords := []Keyword{{Name: "allOf", List: parts}}
		for _, keyword := range slices.Concat(base.Keywords, over.Keywords) {
			if slices.Contains(ofProperty, keyword.Name) {
				keywords = set(keywords, keyword)
			}
		}
		for _, name := range []string{"x-advertise", "x-attributes", "examples"} {
			if over.Has(name) {
				keywords = append(keywords, over.Get(name))
			}
		}
		r.joined[key] = r.newSchema(Schema{Pos: over.Pos, Name: over.Name, Folder: over.Folder, Keywords: keywords, parts: parts})
	}
	return r.joined[key]
}
