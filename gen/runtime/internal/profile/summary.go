package profile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/tree"
)

// summaryKey carries words that stand in for keywords, and so are never shortened, until they join the description.
const summaryKey = "\x00summary"

// summary stands for an object whose properties are not shown. Under strict
// objects it is a string, which the server's repair reads as the JSON that it holds.
func (r *rewriter) summary(s *tree.Node) *tree.Node {
	out, words := typed("object"), r.signature(s)
	if s.Get("type") != nil && r.TypeLists {
		out.Set("type", s.Get("type"))
	}
	if r.StrictObjects {
		out, words = typed("string"), "JSON text: "+words
	}
	if r.text == 0 && !r.StrictObjects || words == "object" {
		words = ""
	}
	source := tree.NewObject().Set("description", s.Get("description")).Set(summaryKey, tree.NewString(cmp.Or(s.Get(summaryKey).Str(), words)))
	return r.described(out, source, nil)
}

// stub ends a recursion with a schema of the same types that goes no deeper.
func (r *rewriter) stub(s *tree.Node, depth int) *tree.Node {
	var kinds []string
	for _, part := range append([]*tree.Node{s}, branches(s)...) {
		kinds = append(kinds, types(withType(r.resolved(part).Clone()))...)
	}
	kinds = slices.Compact(slices.Sorted(slices.Values(kinds)))
	if r.StrictObjects || len(kinds) == 0 || slices.Equal(kinds, []string{"object"}) {
		return r.summary(s)
	}
	return r.schema(tree.NewObject().Set("type", tree.NewStrings(kinds...)).Set("description", s.Get("description")), depth)
}

// signature is a schema's outline in a few words, such as {id, name?}.
func (r *rewriter) signature(s *tree.Node) string {
	s = r.resolved(s)
	var parts []string
	for _, branch := range branches(s) {
		if outline := r.outline(r.resolved(branch), ""); s.Get("properties") == nil && !slices.Contains(parts, outline) {
			parts = append(parts, outline)
		}
	}
	if values := s.Get("additionalProperties"); values.Is(tree.Object) && s.Get("properties") == nil {
		return "{KEY: " + r.outline(r.resolved(values), "") + "}"
	}
	return cmp.Or(strings.Join(parts, " | "), r.outline(s, ""))
}

func (r *rewriter) outline(s *tree.Node, skip string) string {
	var names []string
	for _, name := range s.Get("properties").Keys() {
		if !slices.Contains(s.Get("required").Strings(), name) {
			name += "?"
		}
		if name != skip {
			names = append(names, name)
		}
	}
	if s.Get("properties") == nil {
		return cmp.Or(strings.Join(types(s), " | "), "any")
	}
	return "{" + strings.Join(names, ", ") + "}"
}

func (r *rewriter) allObjects(s *tree.Node) bool {
	return !slices.ContainsFunc(branches(s), func(b *tree.Node) bool { return r.resolved(b).Get("properties") == nil })
}

// tagOf returns the property that has one value in each variant, or "".
func tagOf(variants []*tree.Node) string {
	for _, name := range variants[0].Get("properties").Keys() {
		if !slices.ContainsFunc(variants, func(v *tree.Node) bool { return v.Get("properties").Get(name).Get("const") == nil }) {
			return name
		}
	}
	return ""
}

// merged shows a union as one object with every variant's properties, and says in words which go together.
func (r *rewriter) merged(union *tree.Node) *tree.Node {
	var variants []*tree.Node
	for _, branch := range branches(union) {
		variants = append(variants, r.resolved(branch))
	}
	out := typed("object").Set("description", union.Get("description")).Set("properties", cmp.Or(union.Get("properties").Clone(), tree.NewObject()))
	tag, properties, required := tagOf(variants), out.Get("properties"), union.Get("required").Strings()
	tags := tree.NewArray()
	var outlines []string
	for _, variant := range variants {
		for _, property := range variant.Get("properties").Fields() {
			properties.Set(property.Key, r.either(properties.Get(property.Key), property.Value))
		}
		value := variant.Get("properties").Get(tag).Get("const")
		outline := value.Str() + r.outline(variant, tag)
		if variant.Get("properties") == nil {
			outline = "{" + strings.Join(variant.Get("required").Strings(), ", ") + "}"
		}
		tags.Items, outlines = append(tags.Items, value), append(outlines, outline)
	}
	heading := "One of: "
	if tag != "" {
		properties.Set(tag, tree.NewObject().Set("enum", tags))
		if heading = "By " + tag + ": "; !slices.Contains(required, tag) {
			required = append(required, tag)
		}
	}
	if len(required) > 0 {
		out.Set("required", tree.NewStrings(required...))
	}
	return out.Set(summaryKey, tree.NewString(heading+strings.Join(outlines, "; ")))
}

// either returns a schema that admits what two variants allow for one property: just their types, if they differ.
func (r *rewriter) either(a, b *tree.Node) *tree.Node {
	if a == nil || tree.Equal(a, b) {
		return b
	}
	kindsA, kindsB := types(withType(r.resolved(a).Clone())), types(withType(r.resolved(b).Clone()))
	if kindsA == nil || kindsB == nil {
		return tree.NewObject()
	}
	kinds := slices.Compact(slices.Sorted(slices.Values(slices.Concat(kindsA, kindsB))))
	if len(kinds) == 1 {
		return typed(kinds[0])
	}
	return tree.NewObject().Set("type", tree.NewStrings(kinds...))
}
