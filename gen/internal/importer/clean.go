package importer

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// clean respells other dialects as JSON Schema 2020-12, and drops what has no meaning in it.
func (t *Toolset) clean(place string, root *tree.Node) {
	eachSchema(root, func(s *tree.Node) {
		if s.Kind != tree.Object {
			return
		}
		s.Delete("$schema")
		if example := s.Delete("example"); example != nil && s.Get("examples") == nil {
			s.Set("examples", tree.NewArray(example))
		}
		for _, bound := range [][2]string{{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}} {
			if s.Get(bound[0]).Is(tree.Bool) && s.Delete(bound[0]).True() {
				s.Set(bound[0], s.Delete(bound[1]))
			}
		}
		if required := s.Get("required"); required.Is(tree.Array) {
			s.Set("required", tree.NewStrings(distinct(required.Strings())...))
		}
		nullable := s.Delete("nullable").True()
		// Another tool's extension stays, unless the generator would take it for one of its own.
		for _, key := range s.Keys() {
			if strings.HasPrefix(key, "x-go-") || key == "aliases" || schema.Known(key) == strings.HasPrefix(key, "x-") {
				s.Delete(key)
				t.note("the keyword "+key, "what is not JSON Schema's was dropped")
			}
		}
		if pattern := s.Get("pattern"); pattern.Is(tree.String) && portablePattern(pattern.Text) != pattern.Text {
			s.Set("pattern", tree.NewString(portablePattern(pattern.Text)))
			t.note(place, "a pattern was respelt so that clients can read it")
		}
		if nullable {
			allowNull(s)
		}
	})
}

func distinct(values []string) []string {
	var kept []string
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

func allowNull(s *tree.Node) {
	composed := slices.ContainsFunc(s.Keys(), func(key string) bool {
		return slices.Contains([]string{"$ref", "allOf", "oneOf", "anyOf", "const"}, key)
	})
	if composed {
		description := s.Delete("description")
		s.Members = tree.NewObject().Set("description", description).Set("anyOf", tree.NewArray(s.Clone(), typed("null"))).Members
		return
	}
	if kind := s.Get("type"); kind.Is(tree.String) && kind.Text != "null" {
		s.Set("type", tree.NewStrings(kind.Text, "null"))
	} else if kind.Is(tree.Array) {
		s.Set("type", tree.NewStrings(distinct(append(kind.Strings(), "null"))...))
	}
	if enum := s.Get("enum"); enum.Is(tree.Array) && !slices.ContainsFunc(enum.Items, func(v *tree.Node) bool { return v.Kind == tree.Null }) {
		enum.Items = append(enum.Items, &tree.Node{Text: "null"})
	}
}
