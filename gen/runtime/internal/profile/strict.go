package profile

import (
	"slices"

	"github.com/tenon/tenon/gen/internal/tree"
)

// canBeStrict reports whether an object keeps its meaning when it is closed and
// null stands for absent. A map does not, nor does a patch in which null is a value.
func (r *rewriter) canBeStrict(s *tree.Node) bool {
	if !slices.Contains(types(s), "object") || len(branches(s)) > 0 && s.Get("properties") == nil {
		return true
	}
	if s.Get("patternProperties") != nil {
		return false
	}
	if len(s.Get("properties").Fields()) == 0 {
		return s.Get("additionalProperties").Is(tree.Bool) && !s.Get("additionalProperties").True()
	}
	return !slices.ContainsFunc(s.Get("properties").Members, func(property tree.Member) bool {
		return takesNull(r.resolved(property.Value)) && !slices.Contains(s.Get("required").Strings(), property.Key)
	})
}

func takesNull(s *tree.Node) bool {
	return slices.Contains(types(s), "null") || slices.ContainsFunc(branches(s), takesNull)
}

// requireAll closes an object and lets each optional property be null, which the server's repair drops.
func requireAll(s *tree.Node) {
	properties, required := s.Get("properties"), s.Get("required").Strings()
	if properties == nil {
		properties = tree.NewObject()
	}
	for i, property := range properties.Members {
		if !slices.Contains(required, property.Key) && !takesNull(property.Value) {
			properties.Members[i].Value = orNull(property.Value)
		}
	}
	s.Set("properties", properties).Set("required", tree.NewStrings(properties.Keys()...)).Set("additionalProperties", tree.NewBool(false))
}

func orNull(s *tree.Node) *tree.Node {
	if alternatives := s.Get("anyOf"); alternatives != nil {
		alternatives.Items = append(alternatives.Items, typed("null"))
		return s
	}
	description := s.Delete("description")
	return tree.NewObject().Set("anyOf", tree.NewArray(s, typed("null"))).Set("description", description)
}
