package request

import (
	"maps"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

func readValue(value gen.FluentValue) fluent.Value {
	switch v := value.(type) {
	case gen.FluentValueString:
		return fluent.Text(string(v))
	case gen.FluentValueNumber:
		return fluent.Number(float64(v))
	case gen.FluentValueBoolean:
		return fluent.Flag(bool(v))
	default:
		return fluent.Value{}
	}
}

func readState(state map[string]gen.FluentValue) map[string]fluent.Value {
	values := make(map[string]fluent.Value, len(state))
	for _, name := range slices.Sorted(maps.Keys(state)) {
		values[fluent.Name(name)] = readValue(state[name])
	}
	return values
}

func readConditions(conditions map[string]gen.Condition) (list []fluent.Condition) {
	if len(conditions) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(conditions)) {
		add := func(test fluent.Test, value fluent.Value) {
			list = append(list, fluent.Condition{Fluent: fluent.Name(name), Test: test, Value: value})
		}
		switch c := conditions[name].(type) {
		case gen.ConditionString:
			add(fluent.Is, fluent.Text(string(c)))
		case gen.ConditionNumber:
			add(fluent.Is, fluent.Number(float64(c)))
		case gen.ConditionBoolean:
			add(fluent.Is, fluent.Flag(bool(c)))
		case *gen.Bounds:
			if c.Min != nil {
				add(fluent.AtLeast, fluent.Number(*c.Min))
			}
			if c.Max != nil {
				add(fluent.AtMost, fluent.Number(*c.Max))
			}
			if c.Not != nil {
				add(fluent.IsNot, readValue(c.Not))
			}
		}
	}
	return list
}

func readEffects(effects map[string]gen.Effect) (list []fluent.Effect) {
	if len(effects) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(effects)) {
		effect := fluent.Effect{Fluent: fluent.Name(name)}
		switch e := effects[name].(type) {
		case gen.EffectString:
			effect.Value = fluent.Text(string(e))
		case gen.EffectNumber:
			effect.Value = fluent.Number(float64(e))
		case gen.EffectBoolean:
			effect.Value = fluent.Flag(bool(e))
		case *gen.Increment:
			effect.Add, effect.Value = true, fluent.Number(e.Add)
		}
		list = append(list, effect)
	}
	return list
}

// checkCounters refuses to add to a fluent that may hold something other than a number.
func (c *reader) checkCounters() {
	others := maps.Clone(c.Planning.Initial)
	maps.DeleteFunc(others, func(_ string, v fluent.Value) bool { return v.Countable() })
	for ref := range c.Works {
		for _, e := range readEffects(c.Works[ref].Source.Effects) {
			if !e.Value.Countable() {
				others[e.Fluent] = e.Value
			}
		}
	}
	for ref := range c.Works {
		for _, e := range readEffects(c.Works[ref].Source.Effects) {
			if value, found := others[e.Fluent]; found && e.Add {
				c.faultIn(&c.Works[ref], "effects", "it adds to %s, which is elsewhere %s and so not a number", e.Fluent, value)
			}
		}
	}
}

// Fluents lists the names that the state or an effect gives a value.
func (p *Project) Fluents() []string {
	names := slices.Collect(maps.Keys(p.Planning.Initial))
	for ref := range p.Works {
		for name := range p.Works[ref].Source.Effects {
			names = append(names, fluent.Name(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
