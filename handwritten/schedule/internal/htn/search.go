package htn

import (
	"context"
	"hash/maphash"
	"maps"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

const (
	// After the first plan that is accepted, so many more steps and plans go to finding a better order.
	polishSteps = 50_000
	polishPlans = 200
	// scanBudget, shared among the nodes, is how many moves are compared before the first is tried.
	scanBudget = 200_000
)

// search is a depth-first search. Each part of it returns true to end the search,
// and false to have its caller undo what it did and try another way.
type search struct {
	*Problem
	Strategy
	trail
	ctx   context.Context
	judge Judge

	// top is the parent of the problem's items, and heads the ring of ready nodes that involve fluents.
	// Ready nodes that do not are in plain or, if they have a choice of methods, in undecided.
	top                        *node
	nodes, roots, final, begun []*node
	plain, undecided           []*node
	parked                     int
	slots                      []slot

	accounts map[string]*account
	// named lists the fluents of each predicate that are set, in an order that a run repeats.
	named map[string][]string
	// blind is set when a domain may do anything to any fluent.
	blind    bool
	sequence []use
	// calls are the domain's tasks that are being expanded. supplied counts what they have become, and passedOver their methods not taken.
	calls                map[callKey]bool
	supplied, passedOver int

	seed     maphash.Seed
	position position
	// closed holds the positions that were searched to the end: with an order of 0, if the fluents allow no plan from there.
	closed map[position]bool

	steps, stepLimit, nextPoll int
	// forks counts the choices on the current line that have another way to go.
	forks int
	// judged counts verdicts. Once careful is set, partial plans are judged too.
	judged, polished int
	careful          bool
	// doubtful is set once a line has been dropped without proof.
	doubtful bool
	outcome  Outcome
}

// position has digests of the nodes finished and the methods chosen, of the fluents' values, and of the order of each one's uses.
type position struct{ progress, values, order uint64 }

// Search puts plans of a problem before a judge, until ctx ends at the latest.
func Search(ctx context.Context, problem *Problem, strategy Strategy, judge Judge) Outcome {
	s := newSearch(problem, strategy)
	s.ctx, s.judge = ctx, judge
	s.blind = len(problem.Domain.Actions) > 0 && slices.ContainsFunc(s.nodes, func(n *node) bool { return n.item.Call != nil })
	for _, name := range slices.Sorted(maps.Keys(problem.Initial)) {
		s.apply(fluent.Effect{Fluent: name, Value: problem.Initial[name]}, 0)
	}
	for _, n := range slices.Concat(s.roots, s.final, s.begun) {
		s.bookItem(n.item, 1)
	}
	for _, n := range s.begun {
		s.perform(n, n.item.Requires, n.item.Effects, n.item.Duration)
	}
	// The ring gains nodes at its head, and the queues at their tails.
	for _, n := range slices.Backward(s.roots) {
		if n.touches {
			s.release(n, 0)
		}
	}
	for _, n := range s.roots {
		if !n.touches {
			s.release(n, 0)
		}
	}
	if stopped := s.advance(); !stopped {
		s.outcome.Exhaustive = !s.doubtful
	}
	return s.outcome
}

func newSearch(problem *Problem, strategy Strategy) *search {
	s := &search{
		Problem: problem, Strategy: strategy, top: &node{open: len(problem.Items), started: true, due: math.MaxInt64}, slots: make([]slot, problem.Slots),
		accounts: map[string]*account{}, named: map[string][]string{}, calls: map[callKey]bool{}, closed: map[position]bool{},
		seed: maphash.MakeSeed(), position: position{order: 1}, stepLimit: problem.Limits.Steps, careful: strategy.Every,
	}
	s.join(s.top, s.top)
	if s.roots = s.plant(problem.Items, s.top, false); problem.Final != nil {
		s.final = s.plant([]*Item{problem.Final}, s.top, false)
	}
	s.begun = s.plant(problem.Begun, s.top, false)
	for _, n := range s.begun {
		s.slots[n.item.Slot].begun = n
	}
	return s
}

// advance plans all that is left.
func (s *search) advance() bool {
	for {
		for n := s.pop(&s.plain); n != nil; n = s.pop(&s.plain) {
			s.play(move{node: n})
		}
		if s.top.open == 0 {
			if s.final == nil || s.final[0].finished {
				return s.complete()
			}
			set(s, &s.top.open, 1)
			s.release(s.final[0], 0)
		}
		switch {
		case s.spent():
			return true
		case len(s.undecided) > 0:
			return s.branch(s.nextChoice(), true)
		case s.top.after != s.top || s.parked > 0:
			moves, whole := s.moves(max(4, scanBudget/len(s.nodes)))
			if len(moves) != 1 || !whole || moves[0].calls() {
				return s.branch(moves, whole)
			}
			s.play(moves[0])
		case s.final != nil && s.final[0].waiting <= 0:
			s.breakDeadlock(s.final)
		default:
			s.breakDeadlock(s.roots)
		}
	}
}

// branch tries each move in turn. Unless the list is whole, the rest of it is
// worked out only if its first move fails.
func (s *search) branch(moves []move, whole bool) bool {
	here, judged := s.position, s.judged
	anyOrder := position{progress: here.progress, values: here.values}
	if len(moves) == 0 || s.closed[anyOrder] {
		return false
	}
	if s.closed[here] {
		s.judged++ // its plans have been
		return false
	}
	if len(moves) > 1 || !whole {
		s.forks++
		defer func() { s.forks-- }()
	}
	admitted := false
	for k := 0; k < len(moves); k++ {
		if s.careful && !admitted {
			if admitted = s.ask(s.plan(false)).Accepted; !admitted {
				break
			}
		}
		if s.try(moves[k]) || s.spent() {
			return true
		}
		if !whole {
			rest, _ := s.moves(math.MaxInt)
			tried := func(m move) bool { return m.node == moves[0].node && m.option == moves[0].option }
			moves, whole = append(moves[:1], slices.DeleteFunc(rest, tried)...), true
		}
	}
	if s.judged == judged {
		s.closed[anyOrder] = true
	} else if s.supplied == 0 {
		s.closed[here] = true
	}
	return s.spent()
}

func (s *search) try(m move) bool {
	if m.node.item.compound() && !s.allowed(m.node, m.option) {
		return false
	}
	defer s.undo(s.mark())
	if s.play(m); m.calls() {
		return s.expand(m.node)
	}
	return s.advance()
}

// spent reports whether the search must stop.
func (s *search) spent() bool {
	if s.steps >= s.nextPoll {
		s.nextPoll = s.steps + 1024
		s.outcome.Spent = s.outcome.Spent || s.ctx.Err() != nil
	}
	s.outcome.Spent = s.outcome.Spent || s.steps > s.stepLimit
	return s.outcome.Spent
}

// ask has a plan judged. Forced is as in [fluent.Orders].
func (s *search) ask(plan *Plan, forced bool) Verdict {
	verdict := s.judge(plan)
	s.judged++
	s.outcome.Spent = s.outcome.Spent || verdict.Spent
	if !verdict.Accepted || !plan.Partial {
		s.doubtful = s.doubtful || !verdict.Proved || !forced
	}
	return verdict
}

// complete has a finished plan judged, with both ways of sharing out its counters' slack.
func (s *search) complete() bool {
	plan, forced := s.plan(false)
	patient := plan
	if !forced {
		patient, _ = s.plan(true)
	}
	alone := slices.Equal(plan.Orders, patient.Orders)
	if s.forks == 0 && s.judged == 0 && alone {
		s.outcome.Only, s.outcome.Exhaustive = plan, forced && !s.doubtful
		return true
	}
	verdict := s.ask(plan, forced)
	accepted := !alone && s.ask(patient, forced).Accepted || verdict.Accepted
	switch {
	case !accepted || s.Every:
		s.careful = true
		return s.spent()
	case !plan.OrdersFluents():
		s.outcome.Exhaustive = verdict.Proved // no order leaves the steps freer
		return true
	case s.polished == 0:
		s.careful, s.stepLimit = false, min(s.stepLimit, s.steps+polishSteps)
		for _, n := range s.nodes {
			n.kept = n.chosen
		}
	}
	s.polished++
	return s.supplied > 0 || s.polished > polishPlans || s.spent()
}

// allowed keeps the methods of the accepted plan while better orders for it are sought.
func (s *search) allowed(n *node, o *option) bool { return s.polished == 0 || n.kept == o }
