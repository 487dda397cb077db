package htn

import (
	"maps"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// world is a domain's actions with every choice of arguments, over numbered
// fluents and facts. A fact is a fluent with one value.
type world struct {
	fluents   map[string]int32
	facts     map[fact]int32
	factList  []fact
	operators []operator
}

type fact struct {
	fluent int32
	value  fluent.Value
}

type test struct {
	fluent int32
	// fact is the one fact that passes, or -1 if several do.
	fact      int32
	condition fluent.Condition
}

type write struct {
	fluent int32
	// fact is what results, or -1 if that depends on the value before.
	fact   int32
	effect fluent.Effect
}

type operator struct {
	call   Call
	tests  []test
	writes []write
}

func (w *world) fluent(name string) int32 {
	f, known := w.fluents[name]
	if !known {
		f = int32(len(w.fluents))
		w.fluents[name] = f
	}
	return f
}

func (w *world) fact(f int32, v fluent.Value) int32 {
	id, known := w.facts[fact{f, v.Key()}]
	if !known {
		id = int32(len(w.factList))
		w.facts[fact{f, v.Key()}], w.factList = id, append(w.factList, fact{f, v.Key()})
	}
	return id
}

func (w *world) tests(conditions []fluent.Condition) []test {
	tests := make([]test, len(conditions))
	for i, c := range conditions {
		if tests[i] = (test{w.fluent(c.Fluent), -1, c}); c.Test == fluent.Is {
			tests[i].fact = w.fact(tests[i].fluent, c.Value)
		}
	}
	return tests
}

// add makes an operator of a call, and returns the steps that it took.
func (w *world) add(action *Action, args []string) int {
	b := Bind(action.Parameters, args)
	requires, effects := b.Conditions(action.Requires), b.Effects(action.Effects)
	op, steps := operator{call: Call{Name: action.Name, Args: slices.Clone(args)}, tests: w.tests(requires)}, 16+4*weight(requires, effects)
	for _, e := range effects {
		next := write{w.fluent(e.Fluent), -1, e}
		if slices.ContainsFunc(op.writes, func(other write) bool { return other.fluent == next.fluent }) {
			return steps // the arguments coincide, and the effects contradict each other
		}
		if !e.Add {
			next.fact = w.fact(next.fluent, e.Value)
		}
		op.writes = append(op.writes, next)
	}
	w.operators = append(w.operators, op)
	return steps
}

// ground gives each action every choice of arguments, among the objects that
// the state and the goals name, that the unchanging fluents allow.
func (s *search) ground(goals []fluent.Condition) *world {
	w := &world{fluents: map[string]int32{}, facts: map[fact]int32{}}
	changing := map[string]bool{}
	for _, action := range s.problem.Domain.Actions {
		for _, e := range action.Effects {
			predicate, _ := fluent.Split(e.Fluent)
			changing[predicate] = true
		}
	}
	objects := slices.DeleteFunc(objectsOf(s.state.Values(), goals), s.tooLong)
	for _, action := range s.problem.Domain.Actions {
		fixed := slices.DeleteFunc(slices.Clone(action.Requires), func(c fluent.Condition) bool {
			predicate, _ := fluent.Split(c.Fluent)
			return changing[predicate]
		})
		var extend func(args []string)
		extend = func(args []string) {
			s.steps += 2
			for _, c := range Bind(action.Parameters[:len(args)], args).Conditions(fixed) {
				if vagueness(c) == 0 && !c.Admits(s.state.Get(c.Fluent)) {
					return
				}
			}
			if len(args) < len(action.Parameters) {
				for i := 0; i < len(objects) && !s.spent(); i++ {
					extend(append(args, objects[i]))
				}
			} else if !s.problem.Domain.Barred[fluent.Join(action.Name, args)] {
				s.steps += w.add(action, args)
			}
		}
		first := len(w.operators)
		extend(nil)
		// A parameter that names a resource stands for no other object. If it fits none,
		// the calls stay, so that the plan is refused by the name that is missing.
		unequipped := func(op operator) bool { return !s.problem.Domain.Equipped(op.call) }
		if slices.ContainsFunc(w.operators[first:], func(op operator) bool { return !unequipped(op) }) {
			w.operators = w.operators[:first+len(slices.DeleteFunc(w.operators[first:], unequipped))]
		}
	}
	return w
}

func objectsOf(values map[string]fluent.Value, goals []fluent.Condition) []string {
	objects := map[string]bool{}
	note := func(name string, v fluent.Value) {
		_, args := fluent.Split(name)
		if text, ok := v.AsText(); ok {
			args = append(args, text)
		}
		for _, arg := range args {
			objects[arg] = true
		}
	}
	for name, v := range values {
		note(name, v)
	}
	for _, goal := range goals {
		note(goal.Fluent, goal.Value)
	}
	return slices.Sorted(maps.Keys(objects))
}
