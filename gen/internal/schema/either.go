package schema

import (
	"slices"

	"github.com/tenon/tenon/gen/internal/tree"
)

// Either returns an object schema, for advertising, that admits what either of two
// admits. It has no anyOf at its root, where clients refuse one, and so is looser than their union.
func Either(first, second *Schema) *Schema {
	a, b := first.Shown(), second.Shown()
	var properties []Named
	for _, property := range slices.Concat(a.Properties(), b.Properties()) {
		if slices.ContainsFunc(properties, func(p Named) bool { return p.Name == property.Name }) {
			continue
		}
		if x, y := a.Property(property.Name), b.Property(property.Name); x != nil && y != nil {
			property.Schema = anyOfTwo(x, y)
		}
		properties = append(properties, property)
	}
	kept := []Keyword{typeKeyword(Object)}
	if a.Has("description") {
		kept = append(kept, a.Get("description"))
	}
	if required := slices.DeleteFunc(a.Required(), func(name string) bool { return !b.Requires(name) }); len(required) > 0 {
		kept = append(kept, Keyword{Name: "required", Value: tree.NewStrings(required...)})
	}
	kept = append(kept, Keyword{Name: "properties", Named: properties})
	if a.Closed() && b.Closed() && !a.Has("patternProperties") && !b.Has("patternProperties") {
		kept = append(kept, a.Get("additionalProperties"))
	}
	return a.derive(kept)
}

// anyOfTwo returns the simplest schema that admits what either admits.
func anyOfTwo(first, second *Schema) *Schema {
	a, b := first.Shown(), second.Shown()
	if a.Identity == b.Identity || tree.Equal(a.Exact(), b.Exact()) {
		return first
	}
	description := slices.DeleteFunc([]Keyword{a.Get("description")}, func(k Keyword) bool { return k.Name == "" })
	x, xListed := a.Values()
	y, yListed := b.Values()
	if !xListed || !yListed {
		return a.derive(append(description, Keyword{Name: "anyOf", List: []*Schema{first, second}}))
	}
	values := slices.Clone(x)
	for _, value := range y {
		if !slices.ContainsFunc(x, func(other *tree.Node) bool { return tree.Equal(value, other) }) {
			values = append(values, value)
		}
	}
	kinds := a.Kinds() | b.Kinds()
	joined := append([]Keyword{typeKeyword(kinds)}, description...)
	if kinds != Boolean || len(values) < 2 {
		joined = append(joined, Keyword{Name: "enum", Value: tree.NewArray(values...)})
	}
	return a.derive(joined)
}
