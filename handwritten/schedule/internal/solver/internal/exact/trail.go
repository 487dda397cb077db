package exact

import "github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"

// variable is an integer. Variables come in pairs, x and -x, so that an upper
// bound is a lower bound on the other of the pair.
type variable int32

func (v variable) neg() variable { return v ^ 1 }

// atom is the statement v >= min. Clauses are made of atoms, so none has to be
// created for each value and the size of the times does not matter.
type atom struct {
	v   variable
	min int64
}

// always is true: variable 0 is the constant 0.
var always = atom{}

func atLeast(v variable, value int64) atom { return atom{v, value} }
func atMost(v variable, value int64) atom  { return atom{v.neg(), -value} }
func (a atom) not() atom                   { return atom{a.v.neg(), 1 - a.min} }

// cause names the rule that raised a bound.
type cause uint8

const (
	byDecision cause = iota
	byClause
	byArc
	byCurve
	byBrokenArc
	byTimetable
	byHeadroom
	bySum
)

// reason is enough to work out, if a conflict asks, why a bound was raised.
type reason struct {
	cause cause
	// index is of the clause, arc, resource or sum, and part of its task or term.
	index, part int32
	// at is a time on a resource, or the event that an arc passed on.
	at int64
}

// event is the raising of one bound above the root level.
type event struct {
	v        variable
	previous int32 // the last event on v before it, or none
	level    int32
	old, min int64
	why      reason
}

const none = -1

// engine is a clause-learning solver over integer bounds.
type engine struct {
	meter *effort.Meter
	// By variable: its bound now and at the root, and its last event.
	low, root []int64
	last      []int32

	trail []event
	// levels has the length of the trail at each decision.
	levels []int32
	// head is the first event that has not been propagated.
	head int
	// conflict is a set of true atoms that cannot all hold.
	conflict []atom
	// refuted is set once there is a conflict at the root, and overrun if one
	// propagation took so long that the search was abandoned.
	refuted, overrun bool

	slots
	clauses
	network
	resources
	sums
	analysis
	agenda
}

func (e *engine) newVariable(lo, hi int64) variable {
	v := variable(len(e.low))
	e.low, e.root, e.last = append(e.low, lo, -hi), append(e.root, lo, -hi), append(e.last, none, none)
	e.leaving, e.guarded, e.wakes = append(e.leaving, nil, nil), append(e.guarded, nil, nil), append(e.wakes, nil, nil)
	e.refuted = e.refuted || lo > hi
	return v
}

func (e *engine) high(v variable) int64 { return -e.low[v.neg()] }
func (e *engine) holds(a atom) bool     { return e.low[a.v] >= a.min }
func (e *engine) fails(a atom) bool     { return e.low[a.v.neg()] > -a.min }
func (e *engine) fixed(v variable) bool { return e.low[v] == e.high(v) }

// set makes an atom true. If it is false, set records the conflict instead.
func (e *engine) set(a atom, why reason) (ok bool) {
	if e.holds(a) {
		return true
	}
	if e.fails(a) {
		least := atLeast(a.v, e.high(a.v)+1)
		e.conflict = append(e.explain(e.conflict[:0], least, why, int32(len(e.trail))), least.not())
		return false
	}
	e.trail = append(e.trail, event{v: a.v, previous: e.last[a.v], level: int32(len(e.levels)), old: e.low[a.v], min: a.min, why: why})
	e.low[a.v], e.last[a.v] = a.min, int32(len(e.trail)-1)
	return true
}

// require makes an atom true at the root, where the engine must be.
func (e *engine) require(a atom) {
	if e.fails(a) {
		e.refuted = true
		return
	}
	e.set(a, reason{})
}

func (e *engine) decide(a atom) {
	e.levels = append(e.levels, int32(len(e.trail)))
	e.set(a, reason{})
}

// backtrack undoes the decisions above a level.
func (e *engine) backtrack(level int) {
	if level >= len(e.levels) {
		return
	}
	keep := int(e.levels[level])
	for k := len(e.trail) - 1; k >= keep; k-- {
		ev := &e.trail[k]
		e.low[ev.v], e.last[ev.v] = ev.old, ev.previous
	}
	e.meter.Add(3 * (len(e.trail) - keep))
	e.trail, e.levels, e.head = e.trail[:keep], e.levels[:level], keep
	e.reopen(level)
}

// source returns the event that made a true atom so, or none if the root did.
func (e *engine) source(a atom) int32 {
	if e.root[a.v] >= a.min {
		return none
	}
	k := e.last[a.v]
	for e.trail[k].old >= a.min {
		k = e.trail[k].previous
	}
	return k
}

// lowBefore returns v's bound as it was before an event.
func (e *engine) lowBefore(v variable, position int32) int64 {
	low := e.low[v]
	for k := e.last[v]; k >= position; k = e.trail[k].previous {
		low = e.trail[k].old
	}
	return low
}

// maxPropagation bounds one propagation. Maximum lags and a resource can push
// each other a tick at a time, which with long durations would never end.
const maxPropagation = 100_000_000

// propagate draws every consequence of the trail, the cheap rules first.
func (e *engine) propagate() (ok bool) {
	limit := e.meter.Spent + maxPropagation
	for {
		for ; e.head < len(e.trail); e.head++ {
			ev := &e.trail[e.head]
			v, old, current := ev.v, ev.old, e.last[ev.v] == int32(e.head)
			if !e.propagateClauses(v, old, ev.min) || current && !e.propagateArcs(v) {
				return false
			}
			for _, w := range e.wakes[v] {
				e.wake(w)
			}
			e.meter.Add(25)
		}
		if e.meter.Spent > limit {
			e.overrun = true
			return true
		}
		if len(e.awake) == 0 {
			break
		}
		if !e.runNext() {
			return false
		}
	}
	if len(e.levels) == 0 {
		for _, ev := range e.trail {
			e.root[ev.v], e.last[ev.v] = e.low[ev.v], none
		}
		e.trail, e.head = e.trail[:0], 0
	}
	return true
}

// agenda queues the resources and sums whose variables have changed.
type agenda struct {
	// wakes is by variable. A resource's number is its index; a sum's follows them.
	wakes   [][]int32
	awake   []int32
	isAwake []bool
}

func (e *engine) wake(w int32) {
	if !e.isAwake[w] {
		e.isAwake[w], e.awake = true, append(e.awake, w)
	}
}

func (e *engine) runNext() (ok bool) {
	w := e.awake[0]
	e.awake, e.isAwake[w] = e.awake[:copy(e.awake, e.awake[1:])], false
	if int(w) < len(e.cumulatives) {
		return e.propagateResource(w)
	}
	return e.propagateSum(w - int32(len(e.cumulatives)))
}

// explain appends atoms, all true before an event, from which a follows by the
// rule in why. The atom may be weaker than the one that was set.
func (e *engine) explain(out []atom, a atom, why reason, position int32) []atom {
	switch why.cause {
	case byClause:
		return e.explainClause(out, a, why.index)
	case byArc, byCurve:
		arc := &e.arcs[why.index]
		return append(out, atLeast(arc.from, arc.least(a.min)), arc.when)
	case byBrokenArc:
		arc := &e.arcs[why.index]
		from := e.lowBefore(arc.from, position)
		from -= (from - arc.least(1-e.lowBefore(arc.to.neg(), position))) / 2
		return append(out, atLeast(arc.from, from), atMost(arc.to, arc.at(from)-1))
	case byTimetable:
		return e.explainPush(out, a, why, position)
	case byHeadroom:
		return e.explainHeadroom(out, a, why, position)
	case bySum:
		return e.explainSum(out, a, why, position)
	}
	return out
}
