// Package schema turns JSON Schema documents into a graph with every reference
// resolved and every keyword checked. Start at [Resolver].
//
// Draft-07 spellings become their 2020-12 forms, and dynamic references become
// plain ones, so that what reads the graph meets neither.
package schema

import (
	"slices"
	"strconv"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/tree"
)

// Schema is one schema. With no keywords it allows everything.
type Schema struct {
	Pos diag.Pos
	// Name is the Go name that its place in the spec gives it.
	Name string
	// Folder is the toolset that holds it, or "shared".
	Folder string
	// Standalone marks a whole file or a $defs entry.
	Standalone bool
	// Never marks the schema false.
	Never    bool
	Keywords []Keyword
	// Identity, on a flat schema, is the one that it only describes anew; often itself.
	Identity *Schema

	resolver *Resolver
	flat     *Schema
	// parts are the schemas that this one was made to join.
	parts []*Schema
	id    int
}

// Keyword is a keyword and, if it holds schemas, those.
type Keyword struct {
	Name  string
	Value *tree.Node
	Pos   diag.Pos
	Sub   *Schema
	List  []*Schema
	Named []Named
	// Implied marks a keyword that only spells out another, and is not advertised.
	Implied bool
	// Inert marks a format that is not enforced.
	Inert bool
	// OfRequests marks, on a flat schema, a rule that may ask for a writeOnly property, which no result has.
	OfRequests bool
}

// Named is a property or another named subschema. Pos is the name's.
type Named struct {
	Name   string
	Schema *Schema
	Pos    diag.Pos
}

// Get returns a keyword; its Name is empty if the schema lacks it.
func (s *Schema) Get(name string) Keyword {
	for _, keyword := range s.Keywords {
		if keyword.Name == name {
			return keyword
		}
	}
	return Keyword{}
}

// Has reports whether the schema has any of the keywords.
func (s *Schema) Has(names ...string) bool {
	return slices.ContainsFunc(s.Keywords, func(k Keyword) bool { return slices.Contains(names, k.Name) })
}

// Value returns a keyword's value, or nil.
func (s *Schema) Value(name string) *tree.Node { return s.Get(name).Value }

// Text returns a keyword's string, or "".
func (s *Schema) Text(name string) string { return s.Value(name).Str() }

// Count returns the value of a keyword such as maxItems, or absent.
func (s *Schema) Count(name string, absent int) int {
	f, err := strconv.ParseFloat(s.Text(name), 64)
	if err != nil {
		return absent
	}
	return int(min(f, 1<<28))
}

// Properties returns the declared properties in order.
func (s *Schema) Properties() []Named { return s.Get("properties").Named }

// Property returns a declared property's schema, or nil.
func (s *Schema) Property(name string) *Schema {
	for _, property := range s.Properties() {
		if property.Name == name {
			return property.Schema
		}
	}
	return nil
}

// Aliases returns the former names of the property that has this schema.
func (s *Schema) Aliases() []string { return s.Value("aliases").Strings() }

// Called returns the property that has that name or alias. Its Schema is nil if there is none.
func (s *Schema) Called(name string) Named {
	for _, property := range s.Properties() {
		if property.Name == name || slices.Contains(property.Schema.Aliases(), name) {
			return property
		}
	}
	return Named{}
}

// Required returns the names of the required properties.
func (s *Schema) Required() []string { return s.Value("required").Strings() }

// Requires reports whether a property is required.
func (s *Schema) Requires(name string) bool { return slices.Contains(s.Required(), name) }

// Closed reports whether additionalProperties is false.
func (s *Schema) Closed() bool {
	additional := s.Get("additionalProperties").Sub
	return additional != nil && additional.Flat().Never
}

// Values returns the only values allowed by const or enum; listed is false if neither is there.
func (s *Schema) Values() (values []*tree.Node, listed bool) {
	constant := s.Value("const")
	if !s.Has("enum") && constant != nil {
		return []*tree.Node{constant}, true
	}
	for _, value := range s.Value("enum").Elements() {
		if constant == nil || tree.Equal(value, constant) {
			values = append(values, value)
		}
	}
	return values, s.Has("enum")
}

// Asserts reports whether any value can fail the schema's own keywords.
func (s *Schema) Asserts() bool {
	return s.Never || slices.ContainsFunc(s.Keywords, Keyword.Asserts)
}

// Asserts reports whether the keyword can make a value invalid.
func (k Keyword) Asserts() bool {
	rule, known := keywords[k.Name]
	return known && !rule.annotates && !k.Inert
}

// Subschemas returns the schemas that the keyword holds.
func (k Keyword) Subschemas() []*Schema {
	subs := slices.Clone(k.List)
	if k.Sub != nil {
		subs = append(subs, k.Sub)
	}
	for _, named := range k.Named {
		subs = append(subs, named.Schema)
	}
	return subs
}

// derive returns a flat schema in the same place with other keywords.
func (s *Schema) derive(keywords []Keyword) *Schema {
	derived := s.resolver.newSchema(Schema{Pos: s.Pos, Name: s.Name, Folder: s.Folder, Standalone: s.Standalone, Never: s.Never, Keywords: keywords})
	derived.flat, derived.Identity = derived, derived
	return derived
}

// Anything returns a schema in the same place that allows every value.
func (s *Schema) Anything() *Schema {
	anything := s.derive(nil)
	anything.Never = false
	return anything
}

// Without returns a flat schema less some keywords.
func (s *Schema) Without(names ...string) *Schema {
	return s.derive(slices.DeleteFunc(slices.Clone(s.Keywords), func(k Keyword) bool { return slices.Contains(names, k.Name) }))
}

// With returns a flat schema with a keyword added or replaced.
func (s *Schema) With(keyword Keyword) *Schema {
	return s.derive(set(slices.Clone(s.Keywords), keyword))
}

func set(keywords []Keyword, keyword Keyword) []Keyword {
	if i := slices.IndexFunc(keywords, func(k Keyword) bool { return k.Name == keyword.Name }); i >= 0 {
		keywords[i] = keyword
		return keywords
	}
	return append(keywords, keyword)
}
