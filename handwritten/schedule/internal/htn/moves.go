package htn

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// move is something that the search can do next: plan a primitive node, or
// break a compound one down in one way.
type move struct {
	node *node
	// option indexes the node's methods; one past them is its call.
	option int
	// passed counts the earlier methods that might yet be used instead.
	passed int
	spoils bool
	// safe is set if no other node need be tried in its place.
	safe       bool
	start, end int64
}

// compareMoves prefers, in turn: an earlier method, leaving needed values alone,
// finishing what is begun, and what can happen soonest.
func compareMoves(a, b move) int {
	return cmp.Or(
		cmp.Compare(a.passed, b.passed),
		compareBools(a.spoils, b.spoils),
		compareBools(a.node.item.compound(), b.node.item.compound()),
		cmp.Compare(a.start, b.start),
		cmp.Compare(a.end, b.end),
		cmp.Compare(a.node.index, b.node.index),
		cmp.Compare(a.option, b.option))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}

// moves lists what can be done next, best first, looking no further than for
// about window of them. It is empty at a dead end. Whole reports that no other
// move need be tried.
func (s *search) moves(window int) (moves []move, whole bool) {
	var blocked []Obstacle
	n := s.nodes[s.nodes[0].after]
	for ; n.item != nil && len(moves) < window; n = s.nodes[n.after] {
		s.steps++
		found, obstacles := len(moves), len(blocked)
		var hopeful bool
		if n.item.compound() {
			moves, blocked, hopeful = s.methodMoves(n, moves, blocked)
		} else {
			moves, blocked, hopeful = s.primitiveMove(n, moves, blocked)
		}
		if len(moves) == found && !hopeful {
			s.noteObstacles(blocked[obstacles:]...)
			return nil, true
		}
		if len(moves) == found && obstacles > crowd && !n.item.compound() {
			s.park(n, blocked[obstacles].Condition.Fluent)
		}
	}
	if len(moves) == 0 {
		s.noteObstacles(blocked...)
		return nil, true
	}
	slices.SortFunc(moves, compareMoves)
	if best := moves[0]; best.safe {
		return slices.DeleteFunc(moves, func(m move) bool { return m.node != best.node }), true
	}
	return moves, n.item == nil
}

// crowd is how many blocked nodes are looked at again at every move. Looking finds
// dead ends early; past that many, it would make the search quadratic.
const crowd = 16

// park sets a ready node aside until a fluent changes.
func (s *search) park(n *node, name string) {
	s.take(n)
	s.ledger.account(name).parked.push(&s.trail, n)
	s.trail.add(&s.parked, 1)
}

func (s *search) wake(a *account) {
	for n := a.parked.pop(&s.trail); n != nil; n = a.parked.pop(&s.trail) {
		s.trail.add(&s.parked, -1)
		s.makeReady(n)
	}
}

func (s *search) primitiveMove(n *node, moves []move, blocked []Obstacle) ([]move, []Obstacle, bool) {
	conditions, _ := inherit(n, n.item.Requires)
	if c := s.unmet(conditions); c != nil {
		return moves, append(blocked, s.obstacle(n, "", *c)), s.ledger.reachable(*c)
	}
	// What the node itself needs and does is no obstacle to it.
	mark := s.trail.mark()
	s.ledger.book(&s.trail, conditions, n.item.Effects, -1)
	m := move{node: n, safe: true, start: s.startOf(n, conditions)}
	m.end = m.start + n.item.Duration
	for _, c := range conditions {
		m.safe = m.safe && s.ledger.lasting(c)
	}
	for _, e := range n.item.Effects {
		m.safe = m.safe && s.ledger.harmless(e)
		m.spoils = m.spoils || s.ledger.spoils(e, s.state.Get(e.Fluent))
	}
	s.trail.undo(mark)
	return append(moves, m), blocked, true
}

func (s *search) methodMoves(n *node, moves []move, blocked []Obstacle) ([]move, []Obstacle, bool) {
	first, passed, safe := len(moves), 0, n.item.Call == nil
	for option := range n.item.Methods {
		if !s.allowed(n, option) {
			continue
		}
		method := &n.item.Methods[option]
		conditions := slices.Concat(n.item.Requires, method.Requires)
		c := s.unmet(conditions)
		switch {
		case c == nil:
			moves = append(moves, move{node: n, option: option, passed: passed, start: n.earliest})
			safe = safe && !slices.ContainsFunc(conditions, func(c fluent.Condition) bool { return !s.ledger.lasting(c) })
			passed++
		case s.ledger.reachable(*c):
			safe = false
			passed++
		}
		if c != nil {
			blocked = append(blocked, s.obstacle(n, "method "+method.Name, *c))
		}
	}
	if n.item.Call != nil && s.allowed(n, len(n.options)) {
		if c := s.unmet(n.item.Requires); c != nil {
			blocked = append(blocked, s.obstacle(n, "", *c))
		} else {
			moves = append(moves, move{node: n, option: len(n.options), passed: passed})
		}
		passed++
	}
	for i := range moves[first:] {
		moves[first+i].safe = safe
	}
	return moves, blocked, passed > 0
}

// allowed keeps the methods of the best plan while better orders for it are sought.
func (s *search) allowed(n *node, option int) bool {
	return s.best == nil || s.bestChoices[n.index] == int64(option+1)
}

// inherit adds to a step's conditions the guards of the methods that it would be
// the first to start, and returns the outermost node that gave one.
func inherit(n *node, conditions []fluent.Condition) ([]fluent.Condition, *node) {
	var within *node
	for p := n.parent; p != nil && p.started == 0; p = p.parent {
		if len(p.guard) > 0 {
			conditions, within = slices.Concat(conditions, p.guard), p
		}
	}
	return conditions, within
}

func (s *search) unmet(conditions []fluent.Condition) *fluent.Condition {
	for i, c := range conditions {
		if !c.Admits(s.state.Get(c.Fluent)) {
			return &conditions[i]
		}
	}
	return nil
}

func (s *search) startOf(n *node, conditions []fluent.Condition) int64 {
	start := n.earliest
	for _, c := range conditions {
		start = max(start, s.ledger.account(c.Fluent).changed)
	}
	return start
}

// perform plans a primitive step, and returns about when it ends.
func (s *search) perform(n *node, requires []fluent.Condition, effects []fluent.Effect, duration int64) int64 {
	conditions, within := inherit(n, requires)
	for p := n.parent; p != nil && p.started == 0; p = p.parent {
		s.trail.set(&p.started, 1)
	}
	end := s.startOf(n, conditions) + duration
	if len(conditions)+len(effects) == 0 {
		return end
	}
	if !s.ledger.blind {
		s.ledger.book(&s.trail, conditions, effects, -1)
	}
	for _, e := range effects {
		if now := s.state.Get(e.Fluent); !e.After(now).Equal(now) {
			a := s.ledger.account(e.Fluent)
			s.trail.set(&a.changed, end)
			s.wake(a)
		}
	}
	s.state.Apply(effects...)
	s.sequence = append(s.sequence, use{n, within, fluent.Use{Requires: conditions, Effects: effects, Finish: end}})
	return end
}

// play makes a move that does not involve the domain.
func (s *search) play(m move) {
	n := m.node
	s.steps++
	s.take(n)
	if !n.item.compound() {
		s.finish(n, s.perform(n, n.item.Requires, n.item.Effects, n.item.Duration))
		return
	}
	s.choose(n, m.option)
	method, steps := n.method(), n.chosen()
	n.guard = slices.Concat(n.item.Requires, method.Requires)
	if len(steps) == 0 {
		s.finish(n, s.perform(n, n.guard, nil, 0))
		return
	}
	s.trail.set(&n.open, int64(len(steps)))
	for _, step := range slices.Backward(steps) {
		// A step that starts a guarded method must wait its turn like one that reads.
		step.touches = step.touches || n.touches
		s.release(step, n.earliest)
	}
}

func (s *search) choose(n *node, option int) {
	s.trail.set(&n.choice, int64(option+1))
	s.history ^= mix(-n.index, n.choice)
	for other := range n.item.Methods {
		if other != option && n.touches {
			s.ledger.bookMethod(&s.trail, &n.item.Methods[other], -1)
		}
	}
}

func (s *search) obstacle(n *node, via string, c fluent.Condition) Obstacle {
	return Obstacle{ID: n.owner().ID, Via: via, Condition: c, Found: s.state.Get(c.Fluent)}
}

const maxObstacles = 8

func (s *search) noteObstacles(obstacles ...Obstacle) {
	for _, o := range obstacles {
		if len(s.outcome.Obstacles) == maxObstacles {
			return
		}
		same := func(known Obstacle) bool {
			return known.ID == o.ID && known.Via == o.Via && known.Condition == o.Condition
		}
		if !slices.ContainsFunc(s.outcome.Obstacles, same) {
			s.outcome.Obstacles = append(s.outcome.Obstacles, o)
		}
	}
}
