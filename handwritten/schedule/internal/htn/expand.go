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
	s.take(n)
	s.choose(n, len(n.options))
	n.guard, n.ordered, n.supplied = n.item.Requires, true, nil
	if s.ledger.blind {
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
		s.doubtful = true
		s.noteRunaway(&chain{call: name, outer: outer})
		return false
	}
	defer s.undo(s.mark())
	n := &node{parent: parent, ordered: true}
	parent.supplied = append(parent.supplied, n)
	defer func() { parent.supplied = parent.supplied[:len(parent.supplied)-1] }()

	if call.Name == "" && s.unmet(call.Achieve) == nil {
		return s.primitive(n, call.Achieve, nil, 0) && then()
	}
	s.trail.add(&s.supplied, 1)
	if action := s.problem.Domain.ActionNamed[call.Name]; action != nil {
		return s.act(n, action, call) && then()
	}

	here, key := &chain{call: name, outer: outer}, callKey{name, s.state.Hash()}
	if outer != nil {
		here.depth = outer.depth + 1
	}
	tooBig := here.depth >= s.problem.Limits.Depth || int(s.supplied) > s.problem.Limits.Expansion
	if tooBig || s.calls[key] {
		s.doubtful = true
		if tooBig || call.Name != "" {
			s.noteRunaway(here)
		}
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
	return s.decompose(n, s.problem.Domain.TaskNamed[call.Name], call, here, leave)
}

// act plans an action if it can be done now.
func (s *search) act(n *node, action *Action, call Call) bool {
	if s.problem.Domain.Barred[call.String()] {
		return false
	}
	n.action = &call
	b := Bind(action.Parameters, call.Args)
	return s.primitive(n, b.Conditions(action.Requires), b.Effects(action.Effects), action.Duration)
}

func (s *search) primitive(n *node, requires []fluent.Condition, effects []fluent.Effect, duration int64) bool {
	s.steps += weight(requires, effects)
	conditions, _ := inherit(n, requires)
	if c := s.unmet(conditions); c != nil {
		var via string
		if n.action != nil {
			via = "action " + n.action.String()
		}
		s.noteObstacles(s.obstacle(n, via, *c))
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
			s.noteObstacles(s.obstacle(n, "method "+recipe.Name+" of "+call.String(), unmet))
		}
	}
	return s.spent()
}

// follow plans the steps of n from left to right.
func (s *search) follow(n *node, steps []Call, here *chain, then func() bool) bool {
	switch {
	case len(steps) > 0:
		return s.refine(n, steps[0], here, func() bool { return s.follow(n, steps[1:], here, then) })
	case len(n.supplied) > 0:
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
		if goal.Test != fluent.Is || goal.Admits(s.state.Get(goal.Fluent)) {
			continue
		}
		for _, task := range s.problem.Domain.Tasks {
			if way, ok := achiever(task, goal); ok && s.follow(n, []Call{way, call}, here, then) {
				return true
			}
		}
	}
	actions, found := s.seek(call.Achieve)
	if !found {
		s.noteObstacles(s.obstacle(n, "", *s.unmet(call.Achieve)))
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

func (s *search) tooLong(argument string) bool { return len(argument) > s.problem.Limits.Argument }

const runawayShown = 6

func (s *search) noteRunaway(here *chain) {
	if s.outcome.Runaway != nil {
		return
	}
	for c := here; c != nil && len(s.outcome.Runaway) < runawayShown; c = c.outer {
		s.outcome.Runaway = append(s.outcome.Runaway, fmt.Sprintf("%.120s", c.call))
	}
	slices.Reverse(s.outcome.Runaway)
}
