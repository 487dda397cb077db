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
func (s *Schema) WriteOnly() bool {
	// Flattening asks this, so it cannot flatten.
	if s.Has("writeOnly") {
		return s.Value("writeOnly").True()
	}
	return slices.ContainsFunc(slices.Concat(s.Get("$ref").Subschemas(), s.Get("allOf").List), (*Schema).WriteOnly)
}

// Secret reports whether a value is never to be echoed or logged: it is writeOnly or a password, or a list, map or choice of such.
func (s *Schema) Secret() bool {
	return s.reaches(map[*Schema]bool{}, collections...)
}

// collections are the keywords that make a list, map or choice of their subschemas.
var collections = []string{"items", "prefixItems", "additionalProperties", "patternProperties", "anyOf", "oneOf", "allOf"}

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

// WithholdPasswords makes writeOnly the passwords that a request takes, and those of the same name in
// its result, which may be nil, so that none is echoed. It must come before any schema is flattened.
func WithholdPasswords(request, result *Schema) {
	taken := map[string]bool{}
	request.eachPassword(map[*Schema]bool{}, func(p Named) {
		taken[p.Name] = true
		p.Schema.withhold()
	})
	result.eachPassword(map[*Schema]bool{}, func(p Named) {
		if taken[p.Name] {
			p.Schema.withhold()
		}
	})
}

func (s *Schema) withhold() {
	if !s.Has("writeOnly") {
		s.Keywords = append(s.Keywords, Keyword{Name: "writeOnly", Value: tree.NewBool(true), Pos: s.Pos, Implied: true})
	}
}

// eachPassword visits the properties, at any depth, that are passwords.
func (s *Schema) eachPassword(seen map[*Schema]bool, visit func(Named)) {
	if s == nil || seen[s] {
		return
	}
	seen[s] = true
	for _, property := range s.Properties() {
		if property.Schema.isPassword(map[*Schema]bool{}) {
			visit(property)
		}
	}
	for _, keyword := range s.Keywords {
		if keyword.Asserts() {
			for _, sub := range keyword.Subschemas() {
				sub.eachPassword(seen, visit)
			}
		}
	}
}

// isPassword reports whether a value is a password, or a list, map or choice of such. One that is readOnly is the server's to issue.
func (s *Schema) isPassword(seen map[*Schema]bool) bool {
	if seen[s] || s.Value("readOnly").True() {
		return false
	}
	seen[s] = true
	return s.Text("format") == "password" || slices.ContainsFunc(s.Keywords, func(k Keyword) bool {
		return (k.Name == "$ref" || slices.Contains(collections, k.Name)) && slices.ContainsFunc(k.Subschemas(), func(sub *Schema) bool { return sub.isPassword(seen) })
	})
}

// withholds reports whether a flat schema has a writeOnly property of that name.
func (s *Schema) withholds(name string) bool {
	property := s.Property(name)
	return property != nil && property.WriteOnly()
}

// markRequestRules sets [Keyword.OfRequests].
func (s *Schema) markRequestRules() {
	var asks func(k Keyword) bool
	asks = func(k Keyword) bool {
		switch k.Name {
		case "required":
			return slices.ContainsFunc(k.Value.Strings(), s.withholds)
		case "dependentRequired":
			return slices.ContainsFunc(k.Value.Members, func(m tree.Member) bool { return slices.ContainsFunc(m.Value.Strings(), s.withholds) })
		}
		return keywords[k.Name].inPlace && slices.ContainsFunc(k.Subschemas(), func(sub *Schema) bool { return slices.ContainsFunc(sub.Keywords, asks) })
	}
	if !slices.ContainsFunc(s.Properties(), func(p Named) bool { return p.Schema.WriteOnly() }) {
		return
	}
	conditional := []string{"if", "then", "else"}
	conditionAsks := slices.ContainsFunc(conditional, func(name string) bool { return asks(s.Get(name)) })
	for i, k := range s.Keywords {
		s.Keywords[i].OfRequests = k.Name != "required" && (asks(k) || (conditionAsks && slices.Contains(conditional, k.Name)))
	}
}

// readable returns a schema less its writeOnly properties, those that it gets by reference included, and the rules that ask for them.
func (s *Schema) readable() *Schema {
	flat := s.Flat()
	keywords := slices.DeleteFunc(slices.Clone(s.Keywords), func(k Keyword) bool { return flat.Get(k.Name).OfRequests })
	for i, k := range keywords {
		switch k.Name {
		case "properties":
			keywords[i].Named = slices.DeleteFunc(slices.Clone(k.Named), func(p Named) bool { return flat.withholds(p.Name) })
		case "required":
			keywords[i].Value = tree.NewStrings(slices.DeleteFunc(k.Value.Strings(), flat.withholds)...)
		}
	}
	readable := *s
	readable.Keywords = keywords
	return &readable
}
