package htn

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

const (
	// After the first feasible plan, so many more steps and plans go to finding a better order.
	polishSteps = 50_000
	polishPlans = 200
	// scanBudget, shared among the nodes, is how many moves are compared before the first is tried.
	scanBudget = 200_000
)

type search struct {
	ctx     context.Context
	problem *Problem
	judge   Judge
	state   *fluent.State

	// nodes[0] is the parent of the problem's items, and heads the list of ready
	// nodes that involve fluents. Ready nodes that do not are in plain or, if they
	// have a choice of methods, in undecided.
	nodes            []*node
	roots, begun     []*node
	final            *node
	slots            []slot
	plain, undecided queue
	parked           int64
	ledger           ledger
	trail            trail
	sequence         []use
	// history is a digest of the nodes finished and the methods chosen.
	history uint64
	// hopeless holds the positions from which the fluents allow no plan.
	hopeless map[[2]uint64]bool

	// calls are the domain's tasks that are being expanded.
	calls    map[callKey]bool
	supplied int64

	steps, stepLimit, nextPoll int
	// forks counts the choices on the current line that have another way to go.
	forks int
	// judged counts verdicts; careful is set once one was a refusal.
	judged   int
	careful  bool
	polished int
	// doubtful is set once a line has been dropped without proof.
	doubtful bool

	best        *Plan
	bestCost    Cost
	bestChoices []int64
	outcome     Outcome
	err         error
}

// Search plans a problem. It fails if ctx is cancelled or the judge fails; when
// the deadline of ctx passes, it returns what it has.
func Search(ctx context.Context, problem *Problem, judge Judge) (Outcome, error) {
	if plan := asItStands(problem); plan != nil {
		return Outcome{Plan: plan, Exhaustive: true}, nil
	}
	s := newSearch(ctx, problem, judge)
	for _, n := range s.begun {
		s.perform(n, n.item.Requires, n.item.Effects, n.item.Duration)
	}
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
	stopped := s.advance()
	if !stopped {
		s.outcome.Exhaustive = !s.doubtful
	}
	s.outcome.Plan = s.best
	return s.outcome, s.err
}

// asItStands returns the plan of a list with nothing to break down or to order, or else nil.
func asItStands(problem *Problem) *Plan {
	needsPlanning := func(i *Item) bool { return i.compound() || len(i.Requires)+len(i.Effects) > 0 }
	if problem.Final != nil || slices.ContainsFunc(problem.Items, needsPlanning) || slices.ContainsFunc(problem.Begun, needsPlanning) {
		return nil
	}
	plan, listed := &Plan{Steps: make([]Step, 0, len(problem.Items))}, make([]bool, problem.Slots)
	for _, items := range [][]*Item{problem.Items, problem.Begun} {
		for _, item := range items {
			if !listed[item.Slot] {
				plan.Steps, listed[item.Slot] = append(plan.Steps, Step{Item: item, Parent: -1}), true
			}
		}
	}
	return plan
}

// Outline returns the partial plan that every plan of the problem completes.
func Outline(problem *Problem) *Plan {
	plan, _ := newSearch(context.Background(), problem, nil).plan(false)
	return plan
}

func newSearch(ctx context.Context, problem *Problem, judge Judge) *search {
	s := &search{
		ctx: ctx, problem: problem, judge: judge, state: fluent.NewState(problem.Initial),
		nodes: make([]*node, 1, problem.Slots+1), slots: make([]slot, problem.Slots), ledger: ledger{accounts: map[string]*account{}},
		hopeless: map[[2]uint64]bool{}, calls: map[callKey]bool{}, stepLimit: problem.Limits.Steps,
	}
	top := &node{open: int64(len(problem.Items)), started: 1}
	s.nodes[0] = top
	s.roots = s.plant(problem.Items, top, false)
	if problem.Final != nil {
		s.final = s.plant([]*Item{problem.Final}, top, false)[0]
	}
	s.begun = s.plant(problem.Begun, top, false)
	for _, n := range s.begun {
		s.slots[n.item.Slot].begun = n
	}
	for _, n := range s.nodes[1:] {
		if n.parent == top {
			s.ledger.bookItem(&s.trail, n.item, 1)
		}
		s.ledger.blind = s.ledger.blind || n.item.Call != nil && len(problem.Domain.Actions) > 0
	}
	return s
}

type mark struct {
	trail, state, sequence int
	history                uint64
}

func (s *search) mark() mark { return mark{s.trail.mark(), s.state.Mark(), len(s.sequence), s.history} }

func (s *search) undo(m mark) {
	s.trail.undo(m.trail)
	s.state.Undo(m.state)
	s.sequence, s.history = s.sequence[:m.sequence], m.history
}

// advance plans all that is left. Like every part of the search it returns true
// to end the search, and false to have its caller undo it and try another way.
func (s *search) advance() bool {
	for {
		for n := s.plain.pop(&s.trail); n != nil; n = s.plain.pop(&s.trail) {
			s.play(move{node: n})
		}
		if s.nodes[0].open == 0 {
			if s.final == nil || s.final.finished != 0 {
				return s.complete()
			}
			s.trail.set(&s.nodes[0].open, 1)
			s.release(s.final, 0)
		}
		if s.spent() {
			return true
		}
		if moves := s.earlierChoice(); moves != nil {
			return s.branch(moves, true)
		}
		if n := s.undecided.pop(&s.trail); n != nil {
			return s.branch(s.everyMethod(n), true)
		}
		if s.nodes[0].after == 0 && s.parked == 0 {
			s.breakDeadlock(s.nodes[0], s.roots)
			continue
		}
		moves, whole := s.moves(max(4, scanBudget/len(s.nodes)))
		if len(moves) != 1 || !whole || moves[0].calls() {
			return s.branch(moves, whole)
		}
		s.play(moves[0])
	}
}

func (m move) calls() bool { return m.node.item.Call != nil && m.option == len(m.node.options) }

// earlierChoice returns the methods of a node with fluents that is listed before the
// next undecided one and can be settled now. What is settled first is given up last.
func (s *search) earlierChoice() (earliest []move) {
	first := s.undecided.peek()
	n := s.nodes[s.nodes[0].after]
	for seen := 0; first != nil && n.item != nil && seen < crowd; seen, n = seen+1, s.nodes[n.after] {
		if len(n.options) < 2 || n.index > first.index {
			continue
		}
		if moves, _, _ := s.methodMoves(n, nil, nil); len(moves) > 0 && moves[0].safe {
			first, earliest = n, moves
		}
	}
	return earliest
}

func (s *search) everyMethod(n *node) (moves []move) {
	for option := range n.options {
		if s.allowed(n, option) {
			moves = append(moves, move{node: n, option: option})
		}
	}
	return moves
}

// breakDeadlock frees steps that wait for each other, so that the judge gets to
// see the loop and name it.
func (s *search) breakDeadlock(parent *node, steps []*node) {
	for _, n := range steps {
		if n.waiting > 0 {
			s.trail.set(&n.waiting, 1)
			s.release(n, 0)
		} else if n.finished == 0 {
			s.breakDeadlock(n, n.chosen())
		}
	}
	if parent.item == nil && s.final != nil && s.final.waiting <= 0 {
		s.breakDeadlock(s.final, s.final.chosen())
	}
}

// branch tries each move in turn. Unless the list is whole, the rest of it is
// worked out only if its first move fails.
func (s *search) branch(moves []move, whole bool) bool {
	position, judged := [2]uint64{s.history, s.state.Hash()}, s.judged
	if len(moves) == 0 || s.hopeless[position] {
		return false
	}
	if len(moves) > 1 || !whole {
		s.forks++
		defer func() { s.forks-- }()
	}
	if !whole {
		moves = []move{moves[0]}
	}
	admitted := false
	for k := 0; k < len(moves); k++ {
		if s.careful && !admitted {
			if admitted = s.admitsPrefix(); !admitted {
				return s.spent()
			}
		}
		if s.try(moves[k]) || s.spent() {
			return true
		}
		if !whole {
			rest, _ := s.moves(math.MaxInt)
			tried := func(m move) bool { return m.node == moves[0].node && m.option == moves[0].option }
			moves, whole = append(moves, slices.DeleteFunc(rest, tried)...), true
		}
	}
	if s.judged == judged {
		s.hopeless[position] = true
	}
	return false
}

func (s *search) try(m move) bool {
	if !s.allowed(m.node, m.option) && m.node.item.compound() {
		return false
	}
	defer s.undo(s.mark())
	if m.calls() {
		return s.expand(m.node)
	}
	s.play(m)
	return s.advance()
}

// spent reports whether the search must stop.
func (s *search) spent() bool {
	if s.steps >= s.nextPoll {
		s.nextPoll = s.steps + 1024
		if err := s.ctx.Err(); errors.Is(err, context.DeadlineExceeded) {
			s.outcome.Spent = true
		} else if err != nil {
			s.err = err
		}
	}
	s.outcome.Spent = s.outcome.Spent || s.steps > s.stepLimit
	return s.outcome.Spent || s.err != nil
}

func (s *search) ask(plan *Plan, forced bool) Verdict {
	verdict, err := s.judge(plan)
	if err != nil {
		s.err = err
		return Verdict{}
	}
	s.judged++
	s.outcome.Spent = s.outcome.Spent || verdict.Spent
	if !verdict.Feasible || !plan.Partial {
		s.doubtful = s.doubtful || !verdict.Proved || !forced
	}
	return verdict
}

// admitsPrefix asks whether the choices made so far leave any hope of a schedule.
func (s *search) admitsPrefix() bool { return s.ask(s.plan(false)).Feasible }

// complete weighs a finished plan.
func (s *search) complete() bool {
	plan, forced := s.plan(false)
	other := plan
	if !forced {
		other, _ = s.plan(true)
	}
	alone := slices.Equal(plan.Orders, other.Orders)
	if s.forks == 0 && s.judged == 0 && alone {
		s.best, s.outcome.Exhaustive = plan, forced && !s.doubtful
		return true
	}
	first := s.best == nil
	verdict := s.ask(plan, forced)
	if !alone && s.err == nil {
		if v := s.ask(other, forced); v.Feasible && (!verdict.Feasible || slices.Compare(v.Cost, verdict.Cost) < 0) {
			plan, verdict = other, v
		}
	}
	if !verdict.Feasible {
		s.careful = true
		return s.spent()
	}
	if first || slices.Compare(verdict.Cost, s.bestCost) < 0 {
		s.best, s.bestCost = plan, verdict.Cost
	}
	if !slices.ContainsFunc(plan.Orders, func(o Order) bool { return o.Fluent != "" }) {
		s.best, s.outcome.Exhaustive = plan, true
		return true
	}
	if first {
		s.careful, s.stepLimit = false, min(s.stepLimit, s.steps+polishSteps)
		for _, n := range s.nodes {
			s.bestChoices = append(s.bestChoices, n.choice)
		}
	}
	s.polished++
	return s.supplied > 0 || s.polished > polishPlans || s.spent()
}
