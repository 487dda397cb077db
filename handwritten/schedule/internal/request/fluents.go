package request

import (
	"maps"
	"reflect"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// readValue reads a string, a number or a boolean, as any of the generated unions holds one.
func readValue(value any) fluent.Value {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.String:
		return fluent.Text(v.String())
	case reflect.Float64:
		return fluent.Number(v.Float())
	case reflect.Bool:
		return fluent.Flag(v.Bool())
	default:
		return fluent.Value{}
	}
}

// observe sets fluents of the state that planning starts from.
func (c *reader) observe(state map[string]gen.FluentValue) {
	for name, value := range sorted(state) {
		c.Planning.Initial[fluent.Name(name)] = readValue(value)
	}
}

func readConditions(conditions map[string]gen.Condition) (list []fluent.Condition) {
	for name, condition := range sorted(conditions) {
		add := func(test fluent.Test, value any) {
			list = append(list, fluent.Condition{Fluent: fluent.Name(name), Test: test, Value: readValue(value)})
		}
		bounds, isBounded := condition.(*gen.Bounds)
		if !isBounded {
			add(fluent.Is, condition)
			continue
		}
		if bounds.Min != nil {
			add(fluent.AtLeast, *bounds.Min)
		}
		if bounds.Max != nil {
			add(fluent.AtMost, *bounds.Max)
		}
		if bounds.Not != nil {
			add(fluent.IsNot, bounds.Not)
		}
	}
	return list
}

func readEffects(effects map[string]gen.Effect) (list []fluent.Effect) {
	for name, given := range sorted(effects) {
		effect := fluent.Effect{Fluent: fluent.Name(name), Value: readValue(given)}
		if increment, adds := given.(*gen.Increment); adds {
			effect.Add, effect.Value = true, fluent.Number(increment.Add)
		}
		list = append(list, effect)
	}
	return list
}

// behaviour returns what a work needs and does.
func (p *Project) behaviour(w *Work) ([]fluent.Condition, []fluent.Effect) {
	if w.Action == nil {
		return readConditions(w.Source.Requires), readEffects(w.Source.Effects)
	}
	action := p.Planning.Domain.ActionNamed[w.Action.Name]
	bindings := htn.Bind(action.Parameters, w.Action.Args)
	return bindings.Conditions(action.Requires), bindings.Effects(action.Effects)
}

// effects yields every effect that the request states, with its work.
func (p *Project) effects(yield func(*Work, fluent.Effect) bool) {
	for _, w := range p.Works {
		for _, effect := range readEffects(w.Source.Effects) {
			if !yield(w, effect) {
				return
			}
		}
	}
}

// checkCounters refuses to add to a fluent that may hold something other than a number.
func (c *reader) checkCounters() {
	values := maps.Clone(c.Planning.Initial)
	for _, e := range c.effects {
		if !e.Value.Countable() {
			values[e.Fluent] = e.Value
		}
	}
	for w, e := range c.effects {
		if value := values[e.Fluent]; e.Add && !value.Countable() {
			c.faultIn(w, "effects", "it adds to %s, which is elsewhere %s and so not a number", e.Fluent, value)
		}
	}
}

// Fluents lists the names that the state or an effect gives a value.
func (p *Project) Fluents() []string {
	values := maps.Clone(p.Planning.Initial)
	for _, e := range p.effects {
		values[e.Fluent] = e.Value
	}
	return codec.Keys(values)
}
