package htn

import (
	"maps"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// numbering numbers things from 0, as it first meets them.
type numbering[T comparable] struct {
	numbers map[T]int32
	all     []T
}

func (n *numbering[T]) of(thing T) int32 {
	number, known := n.numbers[thing]
	if !known {
		number = int32(len(n.all))
		n.numbers[thing], n.all = number, append(n.all, thing)
	}
	return number
}

// world is a domain's actions with every choice of arguments, over numbered fluents and facts.
type world struct {
	fluents   numbering[string]
	facts     numbering[fact]
	operators []operator
}

// fact is a fluent with one value.
type fact struct {
	fluent int32
	value  fluent.Value
}

// numbered is a condition or an effect, with the numbers of its fluent and of the one
// fact that passes or results. That is -1 if several pass, or if it depends on the value before.
type numbered[T any] struct {
	fluent, fact int32
	source       T
}

type operator struct {
	call    Call
	tests   []numbered[fluent.Condition]
	effects []numbered[fluent.Effect]
}

func number[T any](w *world, source T, name string, value fluent.Value, exact bool) numbered[T] {
	n := numbered[T]{w.fluents.of(name), -1, source}
	if exact {
		n.fact = w.facts.of(fact{n.fluent, value.Key()})
	}
	return n
}

func (w *world) tests(conditions []fluent.Condition) (tests []numbered[fluent.Condition]) {
	for _, c := range conditions {
		tests = append(tests, number(w, c, c.Fluent, c.Value, c.Test == fluent.Is))
	}
	return tests
}

// add makes an operator of a call, and returns the steps that it took.
func (w *world) add(action *Action, call Call) int {
	b := Bind(action.Parameters, call.Args)
	requires, effects := b.Conditions(action.Requires), b.Effects(action.Effects)
	op, steps := operator{call: call, tests: w.tests(requires)}, 16+4*weight(requires, effects)
	for i, e := range effects {
		if slices.ContainsFunc(effects[:i], func(other fluent.Effect) bool { return other.Fluent == e.Fluent }) {
			return steps // the arguments coincide, and the effects contradict each other
		}
		op.effects = append(op.effects, number(w, e, e.Fluent, e.Value, !e.Add))
	}
	w.operators = append(w.operators, op)
	return steps
}

// ground gives each action every choice of arguments, among the objects that
// the state and the goals name, that the unchanging fluents allow.
func (s *search) ground(goals []fluent.Condition) *world {
	w := &world{fluents: numbering[string]{numbers: map[string]int32{}}, facts: numbering[fact]{numbers: map[fact]int32{}}}
	changing, objects := map[string]bool{}, s.objects(goals)
	for _, action := range s.Domain.Actions {
		for _, e := range action.Effects {
			changing[fluent.Predicate(e.Fluent)] = true
		}
	}
	for _, action := range s.Domain.Actions {
		fixed := slices.DeleteFunc(slices.Clone(action.Requires), func(c fluent.Condition) bool { return changing[fluent.Predicate(c.Fluent)] })
		fails := func(c fluent.Condition) bool { return vagueness(c) == 0 && !c.Admits(s.value(c.Fluent)) }
		var extend func(args []string)
		extend = func(args []string) {
			switch s.steps += 2; {
			case slices.ContainsFunc(Bind(action.Parameters[:len(args)], args).Conditions(fixed), fails):
			case len(args) < len(action.Parameters):
				for i := 0; i < len(objects) && !s.spent(); i++ {
					extend(append(args, objects[i]))
				}
			case !s.Domain.Barred[fluent.Join(action.Name, args)]:
				s.steps += w.add(action, Call{Name: action.Name, Args: slices.Clone(args)})
			}
		}
		first := len(w.operators)
		extend(nil)
		// A parameter that names a resource stands for no other object. If it fits none,
		// the calls stay, so that the plan is refused by the name that is missing.
		unequipped := func(op operator) bool { return !s.Domain.Equipped(op.call) }
		if slices.ContainsFunc(w.operators[first:], func(op operator) bool { return !unequipped(op) }) {
			w.operators = w.operators[:first+len(slices.DeleteFunc(w.operators[first:], unequipped))]
		}
	}
	return w
}

// objects lists the arguments and the text values of the goals, and of the fluents that are set.
func (s *search) objects(goals []fluent.Condition) (objects []string) {
	note := func(name string, v fluent.Value) {
		_, args := fluent.Split(name)
		if text, ok := v.AsText(); ok {
			args = append(args, text)
		}
		objects = append(objects, args...)
	}
	for _, name := range slices.Concat(slices.Collect(maps.Values(s.named))...) {
		note(name, s.value(name))
	}
	for _, goal := range goals {
		note(goal.Fluent, goal.Value)
	}
	slices.Sort(objects)
	return slices.DeleteFunc(slices.Compact(objects), s.tooLong)
}
