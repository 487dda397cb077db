package htn

import (
	"maps"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/fluent"
)

// matches lists each way to extend the bindings so that the conditions hold now.
// If there is none, unmet is a condition that failed.
func (s *search) matches(conditions []fluent.Condition, b Bindings) (found []Bindings, unmet fluent.Condition) {
	if len(conditions) == 0 {
		return []Bindings{b}, unmet
	}
	bound := b.Conditions(conditions)
	pick := 0
	for i, c := range bound {
		if vagueness(c) < vagueness(bound[pick]) {
			pick = i
		}
	}
	c, rest := bound[pick], slices.Delete(slices.Clone(conditions), pick, pick+1)
	names := []string{c.Fluent}
	if len(Variables(c.Fluent)) > 0 {
		predicate, _ := fluent.Split(c.Fluent)
		names = s.state.Named(predicate)
	}
	unmet = c
	for _, name := range names {
		if s.steps++; s.spent() {
			break
		}
		if extended, ok := unify(c, name, s.state.Get(name), b); ok {
			var more []Bindings
			more, unmet = s.matches(rest, extended)
			found = append(found, more...)
		}
	}
	return found, unmet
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
