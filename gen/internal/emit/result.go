package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
)

// tested follows the writing of a value by the tests of a result: in Go where
// that is simple, and for the rest by reading back what was written.
func (w *writer) tested(t *ir.Type, value string, depth int, write code) code {
	tests, rest := w.tests(t, value)
	if rest == nil || !rest.Asserts() {
		return append(write, tests...)
	}
	mark := nested("mark", depth)
	reread := "e.Also"
	if rest.HoldsSecret() {
		reread = "e.Conceal"
	}
	write = slices.Concat(code{goCode(mark + " := e.Mark()")}, write, tests, code{call(reread, goCode(mark), w.check(rest))})
	if t.Named() {
		return write
	}
	return code{jen.Block(write...)} // a struct's next field may need a mark too
}

// tests returns the Go that doubts a value, and the schema that it leaves untested, if any.
func (w *writer) tests(t *ir.Type, value string) (tests code, rest *schema.Schema) {
	s := t.Schema
	switch t.Kind {
	case ir.Raw:
		if s != nil && s.Asserts() && onlyKinds(s) {
			return code{call("e.Is", goCode(value), kindSet(s.Kinds()))}, nil
		}
		return nil, s
	case ir.Number:
		if len(exactNumberRules(s)) > 0 {
			return nil, s
		}
	case ir.Custom:
		if writesText(t) && onlyStringRules(s) {
			return nil, nil // tested as it is written
		}
		// What the codec converts has its format already.
		if t.Conversion() == "Any" || s.Without("type", "format").Asserts() {
			return nil, s
		}
	case ir.String:
		tests = w.stringRules("e", s, value)
	case ir.Int, ir.Uint, ir.Float:
		broken := outOfBounds(s, boundTest(t.Kind, value))
		if s.Has("multipleOf") || strings.Contains(broken, "d.Compare(") {
			return nil, s
		}
		tests = doubtIf(broken)
	case ir.Enum:
		var constants code
		for _, c := range t.Constants {
			constants = append(constants, goCode(c.GoName))
		}
		tests = code{jen.Switch(goCode(value)).Block(jen.Case(constants...), jen.Default().Block(call("e.Doubt")))}
	case ir.Array:
		tests = doubtIf(outOfCount(s, value, "minItems", "maxItems"))
		simple := slices.Contains([]ir.Kind{ir.String, ir.Enum, ir.Int, ir.Uint, ir.Float, ir.Bool}, t.Elem.Kind)
		if t.Rest != nil && simple && !t.Rest.Without("uniqueItems").Asserts() {
			return append(tests, codec("Unique").Call(goCode("e"), goCode(value))), nil
		}
	case ir.Map:
		if keys := s.Get("propertyNames").Sub; keys != nil && !onlyStringRules(keys) {
			return nil, s
		}
		tests = doubtIf(outOfCount(s, value, "minProperties", "maxProperties"))
	case ir.Struct:
		if s.Has("propertyNames", "minProperties", "maxProperties") {
			return nil, s
		}
	case ir.Union:
		if t.Exclusive && t.Tag == "" && overlaps(t.Variants) {
			return nil, s
		}
	}
	return tests, t.Rest
}

func doubtIf(condition string) code {
	if condition == "" {
		return nil
	}
	return code{jen.If(goCode(condition)).Block(call("e.Doubt"))}
}

func outOfCount(s *schema.Schema, value, minKeyword, maxKeyword string) string {
	var conditions []string
	if least := s.Count(minKeyword, 0); least > 0 {
		conditions = append(conditions, fmt.Sprintf("len(%s) < %d", value, least))
	}
	if most := s.Count(maxKeyword, -1); most >= 0 {
		conditions = append(conditions, fmt.Sprintf("len(%s) > %d", value, most))
	}
	return strings.Join(conditions, " || ")
}

// onlyKinds reports whether a value's first byte settles whether it is valid.
func onlyKinds(s *schema.Schema) bool {
	s = s.Flat()
	if s.Without("type", "anyOf").Asserts() || s.Kinds()&schema.Number == schema.Integer {
		return false
	}
	return !slices.ContainsFunc(s.Get("anyOf").List, func(branch *schema.Schema) bool { return !onlyKinds(branch) })
}

func onlyStringRules(s *schema.Schema) bool {
	return s.Kinds()&schema.String != 0 && !s.Flat().Without("type", "minLength", "maxLength", "pattern", "format").Asserts()
}

// overlaps reports whether a value of one variant may fit another too.
func overlaps(variants []*ir.Variant) bool {
	var taken schema.Kinds
	for _, v := range variants {
		if taken&v.Schema.Kinds() != 0 {
			return true
		}
		taken |= v.Schema.Kinds()
	}
	return false
}
