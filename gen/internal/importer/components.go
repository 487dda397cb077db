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
		a.files[file] = a.schema(name, target, "")
	}
	return a.schemaFiles[ref]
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

// relax makes optional the required properties that are never sent in one
// direction: read-only ones in an input, write-only ones in an output.
func (a api) relax(tool string, root *tree.Node, keyword string, seen map[*tree.Node]bool) {
	eachSchema(root, func(s *tree.Node) {
		if target := a.files["schemas/"+path.Base(s.Get("$ref").Str())]; target != nil && !seen[target] {
			seen[target] = true
			a.relax(tool, target, keyword, seen)
		}
		required := s.Get("required").Strings()
		kept := slices.DeleteFunc(slices.Clone(required), func(name string) bool { return s.Get("properties").Get(name).Get(keyword).True() })
		if len(kept) < len(required) {
			s.Set("required", tree.NewStrings(kept...))
			a.note(tool, "required properties that are %s became optional", keyword)
		}
	})
}
