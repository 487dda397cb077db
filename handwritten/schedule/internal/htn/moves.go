package htn

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// move is something that the search can do next: plan a primitive node, or
// break a compound one down in one way.
type move struct {
	node   *node
	option *option
	// passed counts the earlier methods that might yet be used instead.
	passed int
	// clobbers is 1 if it takes away a value that is still needed, and else 0.
	clobbers int
	// safe is set if no other node need be tried in its place.
	safe       bool
	start, end int64
}

func (m move) calls() bool { return m.option != nil && m.option.method == nil }

// compareMoves prefers, in turn: what is due, an earlier method, leaving needed values alone,
// finishing what is begun rather than breaking more down, and what can happen soonest.
func compareMoves(a, b move) int {
	return cmp.Or(cmp.Compare(a.node.due, b.node.due), a.passed-b.passed, a.clobbers-b.clobbers, min(len(a.node.options), 1)-min(len(b.node.options), 1),
		cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), a.node.index-b.node.index)
}

// crowd is how many blocked nodes are looked at again at every move. Looking finds
// dead ends early; past that many, it would make the search quadratic.
const crowd = 16

// moves lists what can be done next among the nodes that involve fluents, best first, looking no further
// than for about window of them. It is empty at a dead end. Whole reports that no other move need be tried.
func (s *search) moves(window int) (moves []move, whole bool) {
	var obstacles []Obstacle
	n := s.top.after
	for ; n != s.top && len(moves) < window; n = n.after {
		s.steps++
		own, blocked, hopeful := s.movesOf(n)
		if !hopeful {
			s.note(blocked...)
			return nil, true
		}
		if own == nil && len(obstacles) > crowd && !n.item.compound() {
			s.join(n.before, n.after)
			s.push(&s.account(blocked[0].Condition.Fluent).parked, n)
			set(s, &s.parked, s.parked+1)
		}
		moves, obstacles = append(moves, own...), append(obstacles, blocked...)
	}
	if len(moves) == 0 {
		s.note(obstacles...)
		return nil, true
	}
	slices.SortFunc(moves, compareMoves)
	if best := moves[0]; best.safe {
		return slices.DeleteFunc(moves, func(m move) bool { return m.node != best.node }), true
	}
	return moves, n == s.top
}

// movesOf lists a ready node's moves, and the conditions that block others. Hopeful reports that it has one, or may yet.
func (s *search) movesOf(n *node) (moves []move, blocked []Obstacle, hopeful bool) {
	if !n.item.compound() {
		return s.primitiveMove(n)
	}
	passed, safe := 0, n.item.Call == nil
	for _, o := range n.options {
		if !s.allowed(n, o) {
			continue
		}
		m, conditions, via := move{node: n, option: o, passed: passed}, n.item.Requires, ""
		if o.method != nil {
			m.start, conditions, via = n.earliest, slices.Concat(conditions, o.method.Requires), "method "+o.method.Name
		}
		c := s.unmet(conditions)
		if c == nil {
			moves, passed, safe = append(moves, m), passed+1, safe && !slices.ContainsFunc(conditions, s.threatened)
			continue
		}
		blocked = append(blocked, s.obstacle(n, via, *c))
		if mayMake, _ := s.outlook(*c); mayMake || o.method == nil {
			passed, safe = passed+1, false
		}
	}
	for i := range moves {
		moves[i].safe = safe
	}
	return moves, blocked, passed > 0
}

func (s *search) primitiveMove(n *node) (moves []move, blocked []Obstacle, hopeful bool) {
	conditions, _ := inherit(n, n.item.Requires)
	if c := s.unmet(conditions); c != nil {
		hopeful, _ = s.outlook(*c)
		return nil, []Obstacle{s.obstacle(n, "", *c)}, hopeful
	}
	// What the node itself needs and does is no obstacle to it.
	s.book(conditions, n.item.Effects, -1)
	defer s.book(conditions, n.item.Effects, 1)
	m := move{node: n, start: s.startOf(n, conditions)}
	m.end, m.safe = m.start+n.item.Duration, !slices.ContainsFunc(conditions, s.threatened) && !slices.ContainsFunc(n.item.Effects, s.hasty)
	if slices.ContainsFunc(n.item.Effects, s.clobbers) {
		m.clobbers = 1
	}
	return []move{m}, nil, true
}

// nextChoice returns the methods of the next undecided node, or of one with fluents
// that is listed before it and can be settled now. What is settled first is given up last.
func (s *search) nextChoice() (moves []move) {
	first := s.undecided[0]
	for n, seen := s.top.after, 0; n != s.top && seen < crowd; n, seen = n.after, seen+1 {
		if len(n.options) < 2 || n.index > first.index {
			continue
		}
		if own, _, _ := s.movesOf(n); own != nil && own[0].safe {
			first, moves = n, own
		}
	}
	if moves == nil {
		moves, _, _ = s.movesOf(s.pop(&s.undecided))
	}
	return moves
}

// play makes a move. A call is left to be expanded.
func (s *search) play(m move) {
	n := m.node
	if s.steps++; n.touches {
		s.join(n.before, n.after)
	}
	if !n.item.compound() {
		s.finish(n, s.perform(n, n.item.Requires, n.item.Effects, n.item.Duration))
		return
	}
	chosen := cmp.Or(m.option, n.options[0])
	set(s, &n.chosen, chosen)
	set(s, &n.steps, chosen.steps)
	s.position.progress ^= digest(s, chosen)
	for _, other := range n.options {
		if other != chosen && other.method != nil && n.touches {
			s.bookMethod(other.method, -1)
			s.onUndo(func() { s.bookMethod(other.method, 1) })
		}
	}
	if n.guard, n.ordered = n.item.Requires, true; m.calls() {
		return
	}
	if n.guard = slices.Concat(n.guard, chosen.method.Requires); len(n.steps) == 0 {
		s.finish(n, s.perform(n, n.guard, nil, 0))
	}
	set(s, &n.open, len(n.steps))
	for _, step := range slices.Backward(n.steps) {
		s.release(step, n.earliest)
	}
}

// use is one entry of the sequence in which primitive steps were planned.
type use struct {
	fluent.Use
	node *node
	// guarded are the nodes whose guards are among its conditions, innermost first.
	guarded []*node
}

// inherit adds to a step's conditions the guards of the methods that it would be the first to start.
func inherit(n *node, conditions []fluent.Condition) (all []fluent.Condition, guarded []*node) {
	for p := n.parent; !p.started; p = p.parent {
		if len(p.guard) > 0 {
			conditions, guarded = slices.Concat(conditions, p.guard), append(guarded, p)
		}
	}
	return conditions, guarded
}

func (s *search) startOf(n *node, conditions []fluent.Condition) int64 {
	start := n.earliest
	for _, c := range conditions {
		start = max(start, s.account(c.Fluent).changedAt)
	}
	return start
}

// perform plans a primitive step, and returns about when it ends.
func (s *search) perform(n *node, requires []fluent.Condition, effects []fluent.Effect, duration int64) int64 {
	conditions, guarded := inherit(n, requires)
	for p := n.parent; !p.started; p = p.parent {
		set(s, &p.started, true)
	}
	end := s.startOf(n, conditions) + duration
	if len(conditions)+len(effects) == 0 {
		return end
	}
	if !s.blind {
		s.book(conditions, effects, -1)
		s.onUndo(func() { s.book(conditions, effects, 1) })
	}
	// A use is told by its node, the fluent as it found it, and its place among the node's conditions and effects.
	type turn struct{ node, version, place int }
	for k, c := range conditions {
		s.position.order ^= digest(s, turn{n.index, s.account(c.Fluent).version, k})
	}
	for k, e := range effects {
		s.position.order ^= digest(s, turn{n.index, s.account(e.Fluent).version, -1 - k})
		s.apply(e, end)
	}
	set(s, &s.sequence, append(s.sequence, use{fluent.Use{Requires: conditions, Effects: effects, Finish: end}, n, guarded}))
	return end
}

func (s *search) obstacle(n *node, via string, c fluent.Condition) Obstacle {
	for n.item == nil {
		n = n.parent
	}
	return Obstacle{ID: n.item.ID, Via: via, Condition: c, Found: s.value(c.Fluent)}
}

// note keeps the first few obstacles that differ.
func (s *search) note(obstacles ...Obstacle) {
	const most = 8
	for _, o := range obstacles {
		same := func(known Obstacle) bool { return known == Obstacle{o.ID, o.Via, o.Condition, known.Found} }
		if len(s.outcome.Obstacles) < most && !slices.ContainsFunc(s.outcome.Obstacles, same) {
			s.outcome.Obstacles = append(s.outcome.Obstacles, o)
		}
	}
}
