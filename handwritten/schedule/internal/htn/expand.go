package htn

import (
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// callKey is a call and the state in which it was made. A call that comes back
// to the same key within itself would do so for ever.
type callKey struct {
	call  string
	state uint64
}

// expand has the domain break an item's call down, and goes on with the plan.
func (s *search) expand(n *node) bool {
	if s.blind {
		// Which way a call goes may matter to the judge, and other items might
		// have had to run in the midst of it.
		s.forks++
		defer func() { s.forks-- }()
		s.doubtful = s.doubtful || len(s.roots) > 1 || len(s.roots) == 1 && n != s.roots[0]
	}
	return s.refine(n, *n.item.Call, nil, func() bool {
		defer s.undo(s.mark())
		s.finish(n, n.earliest)
		return s.advance()
	})
}

// chain is the calls that led to one.
type chain struct {
	call  string
	depth int
	outer *chain
}

// refine plans a call as a new step of parent, in each way that it can, and for
// each calls then.
func (s *search) refine(parent *node, call Call, outer *chain, then func() bool) bool {
	name := call.String()
	if s.steps += 4 + len(name)/bytesPerStep; s.spent() {
		return true
	}
	if slices.ContainsFunc(call.Args, s.tooLong) {
		return s.runAway(&chain{call: name, outer: outer})
	}
	defer s.undo(s.mark())
	n := &node{parent: parent, ordered: true}
	s.push(&parent.steps, n)
	if call.Name == "" && s.unmet(call.Achieve) == nil {
		return s.primitive(n, call.Achieve, nil, 0) && then()
	}
	set(s, &s.supplied, s.supplied+1)
	if action := s.Domain.ActionNamed[call.Name]; action != nil {
		b := Bind(action.Parameters, call.Args)
		n.action = &call
		return !s.Domain.Barred[name] && s.primitive(n, b.Conditions(action.Requires), b.Effects(action.Effects), action.Duration) && then()
	}

	here, key := &chain{call: name, outer: outer}, callKey{name, s.position.values}
	if outer != nil {
		here.depth = outer.depth + 1
	}
	switch {
	case here.depth >= s.Limits.Depth || s.supplied > s.Limits.Expansion, s.calls[key] && call.Name != "":
		return s.runAway(here)
	case s.calls[key]:
		s.doubtful = true
		return false
	}
	s.calls[key] = true
	defer delete(s.calls, key)
	leave := func() bool {
		delete(s.calls, key)
		defer func() { s.calls[key] = true }()
		return then()
	}
	if call.Name == "" {
		return s.achieve(n, call, here, leave)
	}
	return s.decompose(n, s.Domain.TaskNamed[call.Name], call, here, leave)
}

// primitive plans a step if it can be done now.
func (s *search) primitive(n *node, requires []fluent.Condition, effects []fluent.Effect, duration int64) bool {
	s.steps += weight(requires, effects)
	conditions, _ := inherit(n, requires)
	if c := s.unmet(conditions); c != nil {
		var via string
		if n.action != nil {
			via = "action " + n.action.String()
		}
		s.note(s.obstacle(n, via, *c))
		return false
	}
	s.perform(n, requires, effects, duration)
	return true
}

// decompose tries each method of a task, with each binding of its variables.
func (s *search) decompose(n *node, task *Task, call Call, here *chain, then func() bool) bool {
	for _, recipe := range task.Recipes {
		var matched bool
		stop, unmet := s.match(recipe.Requires, Bind(task.Parameters, call.Args), func(b Bindings) bool {
			steps := make([]Call, len(recipe.Steps))
			for i, step := range recipe.Steps {
				steps[i] = b.call(step)
				s.steps += len(steps[i].String()) / bytesPerStep
			}
			matched, n.guard, n.ordered = true, b.Conditions(recipe.Requires), recipe.Ordered
			return s.follow(n, steps, here, then)
		})
		if stop {
			return true
		}
		if !matched {
			s.note(s.obstacle(n, "method "+recipe.Name+" of "+call.String(), unmet))
		}
		set(s, &s.passedOver, s.passedOver+1)
	}
	return s.spent()
}

// follow plans the steps of n from left to right.
func (s *search) follow(n *node, steps []Call, here *chain, then func() bool) bool {
	switch {
	case len(steps) > 0:
		return s.refine(n, steps[0], here, func() bool { return s.follow(n, steps[1:], here, then) })
	case len(n.steps) > 0:
		return then()
	default:
		defer s.undo(s.mark())
		return s.primitive(n, n.guard, nil, 0) && then()
	}
}

// achieve brings goals about: by a task that achieves one that does not hold, and
// then all of them again, or else by a search among the actions. The steps may
// overlap in time wherever their fluents allow.
func (s *search) achieve(n *node, call Call, here *chain, then func() bool) bool {
	n.ordered = false
	for _, goal := range call.Achieve {
		if goal.Test != fluent.Is || goal.Admits(s.value(goal.Fluent)) {
			continue
		}
		for _, task := range s.Domain.Tasks {
			if way, ok := achiever(task, goal); ok && s.follow(n, []Call{way, call}, here, then) {
				return true
			}
		}
	}
	actions, found := s.seek(call.Achieve)
	if !found {
		s.note(s.obstacle(n, "", *s.unmet(call.Achieve)))
		return s.spent()
	}
	// Other sequences of actions would reach the goals too.
	s.doubtful = true
	return s.follow(n, append(actions, call), here, then)
}

// achiever returns the call of a task that brings the goal about, if the task is a way to it.
func achiever(task *Task, goal fluent.Condition) (Call, bool) {
	if task.Achieves == nil {
		return Call{}, false
	}
	b, ok := unify(*task.Achieves, goal.Fluent, goal.Value, Bindings{})
	return b.call(Call{Name: task.Name, Args: task.Parameters}), ok
}

func (s *search) tooLong(argument string) bool { return len(argument) > s.Limits.Argument }

// runAway gives up a chain of calls that does not end, and keeps the tail of the first.
func (s *search) runAway(here *chain) bool {
	const shown = 6
	if s.doubtful = true; s.outcome.Runaway == nil {
		for c := here; c != nil && len(s.outcome.Runaway) < shown; c = c.outer {
			s.outcome.Runaway = slices.Insert(s.outcome.Runaway, 0, fmt.Sprintf("%.120s", c.call))
		}
	}
	return false
}
