package schema

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/tree"
)

// Deprecate makes a description say that its subject is deprecated, since models read little else.
func Deprecate(description string) string {
	if strings.Contains(strings.ToLower(description), "deprecated") {
		return description
	}
	return strings.TrimSpace("Deprecated. " + description)
}

// WriteOnly reports whether a property is left out of results.
func (s *Schema) WriteOnly() bool { return s.Flat().Value("writeOnly").True() }

// Secret reports whether a value is never to be echoed or logged: it is writeOnly or a password, or a list, map or choice of such.
func (s *Schema) Secret() bool {
	return s.reaches(map[*Schema]bool{}, "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf")
}

// HoldsSecret reports whether a [Schema.Secret] can be anywhere within a value.
func (s *Schema) HoldsSecret() bool { return s.reaches(map[*Schema]bool{}, keywordNames...) }

func (s *Schema) reaches(seen map[*Schema]bool, through ...string) bool {
	if s = s.Flat(); seen[s] {
		return false
	}
	seen[s] = true
	return s.WriteOnly() || s.Text("format") == "password" || slices.ContainsFunc(s.Keywords, func(k Keyword) bool {
		return k.Asserts() && slices.Contains(through, k.Name) && slices.ContainsFunc(k.Subschemas(), func(sub *Schema) bool { return sub.reaches(seen, through...) })
	})
}

// readable returns a schema less its writeOnly properties, those that it gets by reference included.
func (s *Schema) readable() *Schema {
	unsent := func(name string) bool {
		property := s.Flat().Property(name)
		return property != nil && property.WriteOnly()
	}
	keywords := slices.Clone(s.Keywords)
	for i, k := range keywords {
		switch k.Name {
		case "properties":
			keywords[i].Named = slices.DeleteFunc(slices.Clone(k.Named), func(p Named) bool { return unsent(p.Name) })
		case "required":
			keywords[i].Value = tree.NewStrings(slices.DeleteFunc(k.Value.Strings(), unsent)...)
		}
	}
	readable := *s
	readable.Keywords = keywords
	return &readable
}
