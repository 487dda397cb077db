package importer

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/tree"
)

// lookUp returns what a reference within the document leads to, or nil.
func (a api) lookUp(ref string) *tree.Node {
	pointer, err := url.PathUnescape(strings.TrimPrefix(ref, "#"))
	if node, _, ok := a.document.Follow(pointer); err == nil && ok && strings.HasPrefix(ref, "#/") {
		return node
	}
	return nil
}

// schema converts one of the document's schemas. Those that it refers to become files, reached through prefix.
func (a api) schema(place string, source *tree.Node, prefix string) *tree.Node {
	root := source.Clone()
	eachSchema(root, func(s *tree.Node) {
		a.tagVariants(place, s)
		for _, key := range s.Keys() {
			if strings.HasPrefix(key, "x-") {
				s.Delete(key)
				a.note(place, "the extension %s was dropped", key)
			}
		}
	})
	a.clean(place, root)
	eachSchema(root, func(s *tree.Node) {
		ref := s.Get("$ref").Str()
		if ref == "" {
			return
		}
		if file := a.schemaFile(ref); file != "" {
			s.Set("$ref", tree.NewString(prefix+path.Base(file)))
			return
		}
		s.Delete("$ref")
		a.note(place, "%s leads outside the document, or nowhere, so any value is taken there", ref)
	})
	return root
}

func (a api) schemaFile(ref string) string {
	if target := a.lookUp(ref); target != nil && a.schemaFiles[ref] == "" {
		name := path.Base(ref)
		file := a.freeFile("schemas", name, "-")
		a.schemaFiles[ref], a.files[file] = file, tree.NewObject()
		a.files[file] = a.schema(name, a.withoutSiblings(ref, target), "")
	}
	return a.schemaFiles[ref]
}

// withoutSiblings has a variant that extends its own union extend only the union's
// common part. OpenAPI allows that loop, which in JSON Schema would never end.
func (a api) withoutSiblings(ref string, variant *tree.Node) *tree.Node {
	variant = variant.Clone()
	for i, part := range variant.Get("allOf").Elements() {
		parent := a.lookUp(part.Get("$ref").Str())
		siblings := slices.Concat(parent.Get("oneOf").Elements(), parent.Get("anyOf").Elements())
		if slices.ContainsFunc(siblings, func(s *tree.Node) bool { return s.Get("$ref").Str() == ref }) {
			common := parent.Clone()
			for _, keyword := range []string{"oneOf", "anyOf", "discriminator", "title", "description", "example", "examples"} {
				common.Delete(keyword)
			}
			variant.Get("allOf").Items[i] = common
		}
	}
	return variant
}

// tagVariants turns a discriminator into a constant in each variant, which is how JSON Schema says it.
func (a api) tagVariants(place string, s *tree.Node) {
	discriminator := s.Get("discriminator")
	if discriminator == nil {
		return
	}
	s.Delete("discriminator")
	property, variants := discriminator.Get("propertyName").Str(), s.Get("oneOf")
	if variants == nil {
		variants = s.Get("anyOf")
	}
	if variants == nil || property == "" {
		a.note(place, "a discriminator with no list of variants was dropped")
		return
	}
	var tagged []*tree.Node
	for _, variant := range variants.Items {
		tags := a.tagsOf(variant.Get("$ref").Str(), property, discriminator.Get("mapping"))
		for _, tag := range tags {
			tagged = append(tagged, variant.Clone().Set("required", tree.NewStrings(property)).
				Set("properties", tree.NewObject().Set(property, tree.NewObject().Set("const", tree.NewString(tag)))))
		}
		if len(tags) == 0 {
			tagged = append(tagged, variant)
		}
	}
	variants.Items = tagged
}

// tagsOf returns the values that choose a variant: those that the mapping gives it, or that it lists itself, or else its name.
func (a api) tagsOf(ref, property string, mapping *tree.Node) []string {
	if ref == "" {
		return nil
	}
	var tags []string
	for _, member := range mapping.Fields() {
		if member.Value.Text == ref || member.Value.Text == path.Base(ref) {
			tags = append(tags, member.Key)
		}
	}
	own := a.lookUp(ref).Get("properties").Get(property)
	switch {
	case tags != nil:
		return tags
	case own.Get("const").Is(tree.String):
		return []string{own.Get("const").Text}
	case own.Get("enum") != nil && !slices.Contains(own.Get("enum").Strings(), path.Base(ref)):
		return own.Get("enum").Strings()
	}
	return []string{path.Base(ref)}
}

// referent returns the file that a converted schema refers to, or nil.
func (a api) referent(s *tree.Node) *tree.Node {
	return a.files["schemas/"+path.Base(s.Get("$ref").Str())]
}

// parts returns a converted schema and all that it joins by $ref and allOf.
func (a api) parts(s *tree.Node) []*tree.Node {
	parts := []*tree.Node{s}
	for i := 0; i < len(parts); i++ {
		for _, part := range slices.Concat(parts[i].Get("allOf").Elements(), []*tree.Node{a.referent(parts[i])}) {
			if part != nil && !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// relax makes optional the required properties that are never sent in one
// direction: read-only ones in an input, write-only ones in an output.
func (a api) relax(tool string, root *tree.Node, keyword string, seen map[*tree.Node]bool) {
	eachSchema(root, func(s *tree.Node) {
		if target := a.referent(s); target != nil && !seen[target] {
			seen[target] = true
			a.relax(tool, target, keyword, seen)
		}
		required := s.Get("required").Strings()
		kept := slices.DeleteFunc(slices.Clone(required), func(name string) bool {
			return slices.ContainsFunc(a.parts(s), func(part *tree.Node) bool {
				return slices.ContainsFunc(a.parts(part.Get("properties").Get(name)), func(p *tree.Node) bool { return p.Get(keyword).True() })
			})
		})
		if len(kept) < len(required) {
			if s.Set("required", tree.NewStrings(kept...)); len(kept) == 0 {
				s.Delete("required")
			}
			a.note(tool, "required properties that are %s became optional", keyword)
		}
	})
}
