package schema

import (
	"math/big"
	"slices"

	"github.com/tenon/tenon/gen/internal/tree"
)

// Kinds is a set of JSON types, with numbers split in two.
type Kinds uint8

// The types, and their useful unions.
const (
	Boolean Kinds = 1 << iota
	Integer
	Fraction
	String
	Array
	Object
	Null

	Number = Integer | Fraction
	Any    = Boolean | Number | String | Array | Object | Null
)

var typeNames = []string{"string", "number", "integer", "boolean", "array", "object", "null"}

var kindsByName = map[string]Kinds{
	"string": String, "number": Number, "integer": Integer, "boolean": Boolean, "array": Array, "object": Object, "null": Null,
}

// Names returns the values of a type keyword that allows these kinds.
func (k Kinds) Names() []string {
	var names []string
	for _, name := range typeNames {
		if named := kindsByName[name]; k&named != 0 && (name != "number" || k&Fraction != 0) {
			names, k = append(names, name), k&^named
		}
	}
	return names
}

// Split returns one set for each of [Kinds.Names].
func (k Kinds) Split() []Kinds {
	var parts []Kinds
	for _, name := range k.Names() {
		parts = append(parts, kindsByName[name])
	}
	return parts
}

// KindOf returns a value's kind.
func KindOf(value *tree.Node) Kinds {
	if value.Kind != tree.Number {
		return kindsByName[value.Kind.String()]
	}
	if Rat(value).IsInt() {
		return Integer
	}
	return Fraction
}

// Rat returns a number exactly, or zero if its exponent is absurd.
func Rat(number *tree.Node) *big.Rat {
	if r, ok := new(big.Rat).SetString(number.Str()); ok {
		return r
	}
	return new(big.Rat)
}

// Declared returns what the type keyword alone allows.
func (s *Schema) Declared() Kinds {
	value := s.Value("type")
	if value == nil {
		return Any
	}
	kinds := kindsByName[value.Str()]
	for _, name := range value.Strings() {
		kinds |= kindsByName[name]
	}
	return kinds
}

// Kinds returns the kinds that a valid value can have. It may include one that no valid value has.
func (s *Schema) Kinds() Kinds {
	s = s.Flat()
	if s.Never {
		return 0
	}
	kinds := s.Declared()
	if values, listed := s.Values(); listed {
		var some Kinds
		for _, value := range values {
			some |= KindOf(value)
		}
		kinds &= some
	}
	for _, name := range []string{"oneOf", "anyOf"} {
		if branches := s.Get(name).List; len(branches) > 0 {
			var some Kinds
			for _, branch := range branches {
				some |= branch.Kinds()
			}
			kinds &= some
		}
	}
	for _, part := range s.Get("allOf").List {
		kinds &= part.Kinds()
	}
	return kinds
}

func typeKeyword(kinds Kinds) Keyword {
	if names := kinds.Names(); len(names) != 1 {
		return Keyword{Name: "type", Value: tree.NewStrings(names...)}
	}
	return Keyword{Name: "type", Value: tree.NewString(kinds.Names()[0])}
}

// Only returns a flat schema for the valid values of some kinds, with just the keywords that bear on them.
func (s *Schema) Only(kinds Kinds) *Schema {
	kept := slices.DeleteFunc(slices.Clone(s.Keywords), func(k Keyword) bool {
		applies := keywords[k.Name].applies
		return applies != 0 && applies&kinds == 0
	})
	if enum := s.Get("enum"); enum.Name != "" {
		enum.Value = tree.NewArray(slices.DeleteFunc(slices.Clone(enum.Value.Items), func(v *tree.Node) bool { return KindOf(v)&kinds == 0 })...)
		kept = set(kept, enum)
	}
	return s.derive(set(kept, typeKeyword(kinds)))
}
