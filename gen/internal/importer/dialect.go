package importer

import (
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/tree"
)

// standard returns a copy of one of the document's schemas in JSON Schema 2020-12. Its references are still the document's.
func (a *api) standard(place string, source *tree.Node) *tree.Node {
	root := source.Clone()
	eachSchema(root, func(s *tree.Node) {
		if s.Kind != tree.Object {
			return
		}
		a.tagVariants(place, s)
		if s.Delete("x-nullable").True() {
			s.Set("nullable", tree.NewBool(true))
		}
		if s.Get("type").Str() == "file" {
			s.Set("type", tree.NewString("string")).Set("format", tree.NewString("binary"))
		}
		// References are by pointer, and each target gets a file of its own.
		for _, key := range []string{"$id", "$anchor", "$defs", "definitions"} {
			s.Delete(key)
		}
		for _, key := range s.Keys() {
			if strings.HasPrefix(key, "x-") && key != multiSegmentKey && !slices.Contains(ownKeys, key) {
				s.Delete(key)
				a.note(key, "extensions in schemas were dropped")
			}
		}
		if ref := s.Get("$ref"); ref != nil && a.lookUp(ref.Str()) == nil {
			s.Delete("$ref")
			a.note(ref.Str(), "a schema's reference leads to a URL, or nowhere, so any value is taken there")
		}
	})
	a.clean(place, root)
	return root
}

// lookUp returns the schema that a reference leads to as the document has it, or nil.
func (a *api) lookUp(ref string) *tree.Node {
	target, known := a.targets[ref]
	if !known {
		if target = follow(a.document, ref); !target.Is(tree.Object) && !target.Is(tree.Bool) || target == a.document {
			target = nil
		}
		a.targets[ref] = target
	}
	return target
}

// referent returns the standard schema that a standard schema refers to, or nil.
func (a *api) referent(s *tree.Node) *tree.Node {
	ref := s.Get("$ref").Str()
	if ref != "" && a.referents[ref] == nil {
		a.referents[ref] = a.standard(refName(ref), a.withoutSiblings(ref, a.lookUp(ref)))
	}
	return a.referents[ref]
}

func refName(ref string) string {
	steps := tree.Steps(ref)
	if last := len(steps) - 1; last > 2 && steps[last-1] == "properties" {
		return steps[last-2] + " " + steps[last]
	}
	return steps[len(steps)-1]
}

// withoutSiblings has a variant that extends its own union extend only the union's
// common part. OpenAPI allows that loop, which in JSON Schema would never end.
func (a *api) withoutSiblings(ref string, variant *tree.Node) *tree.Node {
	for i, part := range variant.Get("allOf").Elements() {
		parent := a.lookUp(part.Get("$ref").Str())
		if slices.ContainsFunc(alternatives(parent), func(s *tree.Node) bool { return s.Get("$ref").Str() == ref }) {
			common := parent.Clone()
			for _, keyword := range []string{"oneOf", "anyOf", "discriminator", "title", "description", "example", "examples"} {
				common.Delete(keyword)
			}
			variant = variant.Clone()
			variant.Get("allOf").Items[i] = common
		}
	}
	return variant
}

func alternatives(s *tree.Node) []*tree.Node {
	return slices.Concat(s.Get("oneOf").Elements(), s.Get("anyOf").Elements())
}

// tagVariants turns a discriminator into a constant in each variant, which is how JSON Schema says it.
func (a *api) tagVariants(place string, s *tree.Node) {
	discriminator := s.Delete("discriminator")
	property, keyword := discriminator.Get("propertyName").Str(), "oneOf"
	if s.Get(keyword) == nil {
		keyword = "anyOf"
	}
	variants := s.Get(keyword)
	if discriminator == nil {
		return
	} else if variants == nil || property == "" {
		a.note(place, "a discriminator with no list of variants was dropped")
		return
	}
	var tagged []*tree.Node
	var seen []string
	for _, variant := range variants.Items {
		tags := a.tagsOf(variant, property, discriminator.Get("mapping"))
		if len(tags) == 0 || slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(seen, tag) }) {
			// The tags do not tell these variants apart, so a value may well fit two.
			if s.Get("anyOf") == nil {
				s.Set("anyOf", s.Delete(keyword))
			}
			return
		}
		for _, tag := range tags {
			constant := tree.NewObject().Set("required", tree.NewStrings(property)).Set("properties", tree.NewObject().Set(property, object("const", tag)))
			if ref := variant.Get("$ref"); ref == nil || variant.Get("properties") != nil {
				tagged = append(tagged, constant.Set("allOf", tree.NewArray(variant.Clone())))
			} else {
				tagged = append(tagged, overlaid(variant, constant))
			}
		}
		seen = append(seen, tags...)
	}
	variants.Items = tagged
}

// tagsOf returns the values that choose a variant: those that the mapping gives it, or that it lists itself, or else its name.
func (a *api) tagsOf(variant *tree.Node, property string, mapping *tree.Node) (tags []string) {
	ref := variant.Get("$ref").Str()
	for _, member := range mapping.Fields() {
		if ref != "" && (member.Value.Text == ref || member.Value.Text == path.Base(ref)) {
			tags = append(tags, member.Key)
		}
	}
	if tags != nil {
		return tags
	}
	target := func(s *tree.Node) *tree.Node { return a.lookUp(s.Get("$ref").Str()) }
	parts := joined(variant, target, false)
	for _, part := range parts {
		for _, own := range joined(part.Get("properties").Get(property), target, false) {
			values := own.Get("enum").Elements()
			if constant := own.Get("const"); constant != nil {
				values = []*tree.Node{constant}
			}
			if slices.ContainsFunc(values, func(value *tree.Node) bool { return value.Kind != tree.String }) {
				return nil
			}
			if values != nil && (tags == nil || len(values) < len(tags)) {
				tags = tree.NewArray(values...).Strings()
			}
		}
	}
	isUnion := len(alternatives(variant))+len(alternatives(target(variant))) > 0
	if ref != "" && !isUnion && (tags == nil || slices.Contains(tags, path.Base(ref))) {
		return []string{path.Base(ref)}
	}
	return tags
}

// joined returns a schema and all that it joins by $ref and allOf, and if asked, by anyOf and oneOf.
func joined(s *tree.Node, referent func(*tree.Node) *tree.Node, withAlternatives bool) []*tree.Node {
	if s == nil {
		return nil
	}
	parts := []*tree.Node{s}
	for i := 0; i < len(parts); i++ {
		inner := slices.Concat([]*tree.Node{referent(parts[i])}, parts[i].Get("allOf").Elements())
		if withAlternatives {
			inner = append(inner, alternatives(parts[i])...)
		}
		for _, part := range inner {
			if part != nil && !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// parts returns the standard schemas that all hold of a value of s.
func (a *api) parts(s *tree.Node) []*tree.Node { return joined(s, a.referent, false) }

// forms returns the standard schemas that may hold of a value of s.
func (a *api) forms(s *tree.Node) []*tree.Node { return joined(s, a.referent, true) }

// keyword returns the first value that a keyword has in the parts of s, or nil.
func (a *api) keyword(s *tree.Node, name string) *tree.Node {
	for _, part := range a.parts(s) {
		if value := part.Get(name); value != nil {
			return value
		}
	}
	return nil
}

// properties returns those of all the schemas.
func properties(schemas []*tree.Node) (members []tree.Member) {
	for _, s := range schemas {
		members = append(members, s.Get("properties").Fields()...)
	}
	return members
}
