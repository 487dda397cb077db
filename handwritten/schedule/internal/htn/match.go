package htn

import (
	"maps"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// match calls try with each way to extend the bindings so that the conditions hold now, until it
// returns true. There may be too many ways to list. If there is none, unmet is a condition that failed.
func (s *search) match(conditions []fluent.Condition, b Bindings, try func(Bindings) bool) (stop bool, unmet fluent.Condition) {
	for _, value := range b {
		if s.tooLong(value) {
			return s.runAway(&chain{call: value}), unmet
		}
	}
	if len(conditions) == 0 {
		return try(b), unmet
	}
	bound := b.Conditions(conditions)
	s.steps += weight(bound, nil)
	c := slices.MinFunc(bound, func(a, b fluent.Condition) int { return vagueness(a) - vagueness(b) })
	pick := slices.Index(bound, c)
	names, rest := []string{c.Fluent}, slices.Concat(conditions[:pick], conditions[pick+1:])
	if len(Variables(c.Fluent)) > 0 {
		names = s.named[fluent.Predicate(c.Fluent)]
	}
	unmet = c
	for i := 0; i < len(names) && !stop; i++ {
		if s.steps++; s.spent() {
			return true, unmet
		}
		if extended, ok := unify(c, names[i], s.value(names[i]), b); ok {
			stop, unmet = s.match(rest, extended, try)
		}
	}
	return stop, unmet
}

// vagueness ranks conditions by how much searching they take: first those that
// only test, and last those that cannot bind what they compare with.
func vagueness(c fluent.Condition) int {
	text, _ := c.Value.AsText()
	openName, openValue := len(Variables(c.Fluent)) > 0, len(Variables(text)) > 0
	switch {
	case openValue && c.Test != fluent.Is:
		return 4
	case openName && c.Admits(fluent.Value{}):
		// Fluents that were never set satisfy it too, and those cannot be listed.
		return 3
	case openName:
		return 2
	case openValue:
		return 1
	default:
		return 0
	}
}

// unify extends the bindings so that the condition is about the named fluent and admits its value.
func unify(c fluent.Condition, name string, value fluent.Value, b Bindings) (Bindings, bool) {
	b = maps.Clone(b)
	bind := func(pattern, text string) bool {
		if before, variable, after := cutVariable(pattern); before == "" && after == "" && len(variable) > 1 {
			if _, bound := b[variable]; !bound {
				b[variable] = text
			}
		}
		return b.Text(pattern) == text
	}
	predicate, patterns := fluent.Split(c.Fluent)
	if other, args := fluent.Split(name); other != predicate || !slices.EqualFunc(patterns, args, bind) {
		return nil, false
	}
	pattern, isPattern := c.Value.AsText()
	if text, isText := value.AsText(); isPattern && isText && c.Test == fluent.Is {
		return b, bind(pattern, text)
	}
	return b, b.condition(c).Admits(value)
}
