package diff

import (
	"slices"

	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

// losesToOverlap reports whether outer's oneOf may refuse a value of inner for fitting two of its alternatives.
func (c *comparison) losesToOverlap(outer, inner *schema.Schema) bool {
	if !outer.Has("oneOf") || sameKeyword(outer, inner, "oneOf") {
		return false
	}
	if slices.ContainsFunc(outer.Get("oneOf").List, func(branch *schema.Schema) bool { return c.growsIntoAnother(branch, inner) }) {
		return true
	}
	return slices.ContainsFunc(leaves(inner), func(part *schema.Schema) bool {
		_, listed := part.Values() // listed values are judged exactly elsewhere
		return !listed && fitCount(part, outer) > max(1, fitCount(part, inner))
	})
}

// growsIntoAnother reports whether branch has new values, and nothing shows that they stay clear of the
// union's other alternatives: these may have been kept apart only by a rule, such as a pattern, that has changed.
func (c *comparison) growsIntoAnother(branch, union *schema.Schema) bool {
	if !slices.ContainsFunc(leaves(branch), func(part *schema.Schema) bool { return fitCount(part, union) > 1 }) {
		return false
	}
	return !slices.ContainsFunc(union.Get("oneOf").List, func(former *schema.Schema) bool {
		trial := comparison{narrowing: !c.narrowing, input: c.input, open: c.open}
		trial.covers(former, branch, "")
		return len(trial.changes) == 0
	})
}

// fitCount counts the alternatives of a oneOf that a value of part may fit.
func fitCount(part, union *schema.Schema) (count int) {
	for _, branch := range union.Get("oneOf").List {
		if slices.ContainsFunc(leaves(branch), func(leaf *schema.Schema) bool { return mayFit(part, leaf) }) {
			count++
		}
	}
	return count
}

// leaves splits a schema until each part has one type and no alternatives.
func leaves(s *schema.Schema) (all []*schema.Schema) {
	s = s.Flat()
	if !s.Has("oneOf", "anyOf") {
		return split(s)
	}
	for _, part := range split(s) {
		all = append(all, leaves(part)...)
	}
	return all
}

// mayFit is false only if no value of part fits branch, taking it that callers send no undeclared property.
func mayFit(part, branch *schema.Schema) bool {
	if !mayShareValue(part, branch) {
		return false
	}
	if part.Kinds() != schema.Object {
		return true
	}
	for _, name := range slices.Concat(branch.Required(), part.Required()) {
		sent, wanted := part.Property(name), branch.Property(name)
		neverSent := sent == nil && !part.Requires(name) && (part.Has("properties") || part.Closed())
		refused := wanted == nil && branch.Closed() && !branch.Has("patternProperties")
		if neverSent || refused || (sent != nil && wanted != nil && !mayShareValue(sent.Flat(), wanted.Flat())) {
			return false
		}
	}
	return true
}

// mayShareValue is false if two schemas' types, listed values or bounds keep them apart.
func mayShareValue(a, b *schema.Schema) bool {
	shared := a.Kinds() & b.Kinds()
	valuesA, listedA := a.Values()
	valuesB, listedB := b.Values()
	switch {
	case shared == 0:
		return false
	case listedA && listedB:
		return slices.ContainsFunc(valuesA, func(x *tree.Node) bool {
			return slices.ContainsFunc(valuesB, func(y *tree.Node) bool { return tree.Equal(x, y) })
		})
	case listedA || listedB:
		return slices.ContainsFunc(slices.Concat(valuesA, valuesB), func(v *tree.Node) bool { return len(ir.Faults(a, v))+len(ir.Faults(b, v)) == 0 })
	}
	return shared&^schema.Number != 0 || (!above(a, b) && !above(b, a))
}

// above reports whether every number of a is greater than every number of b.
func above(a, b *schema.Schema) bool {
	return slices.ContainsFunc([]string{"maximum", "exclusiveMaximum"}, func(name string) bool {
		return b.Has(name) && bounded(a, "minimum", "exclusiveMinimum", 1, schema.Rat(b.Value(name)), name == "maximum")
	})
}
