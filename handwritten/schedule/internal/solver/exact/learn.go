package exact

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/effort"
)

var (
	kDecay = 1000 / float64(effort.K("DECAY", 950))
	kDepth = effort.K("DEPTH", 6)
)

// analysis is the working state of [engine.learn].
type analysis struct {
	marks []mark // by event
	// marked lists the events whose marks must be cleared, and earlier those of
	// them that lie below the conflict's level.
	marked, earlier []int32
	// strongest is, by variable, the latest of the earlier events on it.
	strongest       []int32
	reasons, learnt []atom
	levelSeen       []int64
	conflicts       int64
	ranking
}

type mark struct {
	state markState
	// need is how much of the event's bound the conflict uses.
	need int64
}

type markState uint8

const (
	unmarked markState = iota
	needed
	implied
	notImplied
)

// learn turns the conflict into a clause, goes back to where that clause has a
// consequence, and draws it. The clause is cut at the first unique implication
// point.
func (e *engine) learn() {
	e.conflicts++
	var level int32
	for _, a := range e.conflict {
		if len(e.levels) == 0 {
			break
		}
		if k := e.source(a); k != none {
			level = max(level, e.trail[k].level)
		}
	}
	if level == 0 {
		e.refuted = true
		return
	}
	if len(e.marks) < len(e.trail) {
		e.marks = make([]mark, 2*len(e.trail))
	}
	open, k := e.need(e.conflict, level), int32(len(e.trail))
	for {
		for k--; e.marks[k].state != needed; k-- {
		}
		if open--; open == 0 {
			break
		}
		ev := &e.trail[k]
		if ev.why.cause == byClause {
			e.all[ev.why.index].activity += e.clauseBonus
		}
		e.marks[k].state = unmarked
		e.reasons = e.explain(e.reasons[:0], atLeast(ev.v, e.marks[k].need), ev.why, k)
		open += e.need(e.reasons, level)
	}
	e.assert(e.collect(k))
	e.decay()
}

// need marks the events behind some atoms, and counts the new ones on a level.
func (e *engine) need(atoms []atom, level int32) (added int) {
	for _, a := range atoms {
		k := e.source(a)
		if k == none {
			continue
		}
		m := &e.marks[k]
		if m.state == needed {
			m.need = max(m.need, a.min)
			continue
		}
		*m, e.marked = mark{state: needed, need: a.min}, append(e.marked, k)
		if e.bump(a); e.trail[k].level == level {
			added++
		} else {
			e.earlier = append(e.earlier, k)
		}
	}
	e.meter.Add(20 + 22*len(atoms))
	return added
}

// collect builds the clause from the implication point and the earlier events
// that the others do not imply. It returns the level to go back to, and the glue.
func (e *engine) collect(point int32) (back, glue int32) {
	for _, k := range e.earlier {
		v := e.trail[k].v
		e.strongest[v] = max(e.strongest[v], k)
		e.levelSeen[e.trail[k].level] = -e.conflicts
	}
	first := atLeast(e.trail[point].v, e.marks[point].need)
	e.learnt, e.reasons = append(e.learnt[:0], first.not()), e.reasons[:0]
	kept := e.kept[:0]
	for _, k := range e.earlier {
		if v := e.trail[k].v; e.strongest[v] == k && v != first.v && !e.redundant(k, e.marks[k].need, kDepth) {
			kept = append(kept, k)
		}
	}
	e.kept = kept
	for _, k := range kept {
		ev := &e.trail[k]
		e.learnt = append(e.learnt, atLeast(ev.v, e.marks[k].need).not())
		if e.levelSeen[ev.level] != e.conflicts {
			e.levelSeen[ev.level] = e.conflicts
			glue++
		}
		if last := len(e.learnt) - 1; ev.level > back {
			back, e.learnt[1], e.learnt[last] = ev.level, e.learnt[last], e.learnt[1]
		}
	}
	for _, k := range e.marked {
		e.marks[k].state, e.strongest[e.trail[k].v] = unmarked, none
	}
	e.meter.Add(100 + 4*len(e.marked) + 10*len(e.earlier))
	e.marked, e.earlier = e.marked[:0], e.earlier[:0]
	return back, glue + 1
}

// redundant reports whether a bound that event k gave follows from the events of
// the clause that come before it.
func (e *engine) redundant(k int32, need int64, depth int) bool {
	ev := &e.trail[k]
	if ev.why.cause == byDecision || depth == 0 || e.levelSeen[ev.level] != -e.conflicts {
		return false
	}
	first := len(e.reasons)
	e.reasons = e.explain(e.reasons, atLeast(ev.v, need), ev.why, k)
	follows := true
	for at := first; at < len(e.reasons) && follows; at++ {
		follows = e.follows(e.reasons[at], k, depth)
	}
	e.meter.Add(20 + 8*(len(e.reasons)-first))
	e.reasons = e.reasons[:first]
	return follows
}

func (e *engine) follows(a atom, before int32, depth int) bool {
	k := e.source(a)
	if k == none {
		return true
	}
	if s := e.strongest[a.v]; s != none && s < before && e.marks[s].need >= a.min {
		return true
	}
	m := &e.marks[k]
	switch {
	case m.state == needed || m.state == implied:
		return m.need >= a.min && (m.state == implied || e.strongest[a.v] == k)
	case m.state == notImplied:
		return false
	}
	state := notImplied
	// What is remembered may rest only on events before k, or two bounds could
	// each be dropped for the other.
	if e.redundant(k, a.min, depth-1) {
		state = implied
	}
	*m, e.marked = mark{state: state, need: a.min}, append(e.marked, k)
	return state == implied
}

func (e *engine) assert(back, glue int32) {
	e.backtrack(int(back))
	if len(e.learnt) == 1 {
		e.require(e.learnt[0])
		return
	}
	e.set(e.learnt[0], reason{cause: byClause, index: e.attach(e.learnt, glue)})
}

// ranking orders atoms by their part in recent conflicts.
type ranking struct {
	entries []entry // by slot
	heap    []int32
	bonus   float64
	// closed holds the slots taken off the heap, with the level at the time.
	closed []closedSlot
	kept   []int32
}

type entry struct {
	activity float64
	// atom is the one of its slot that was last in a conflict.
	atom atom
	// position is 1 + its index in the heap, 0 if never ranked, or none if closed.
	position int32
}

type closedSlot struct{ slot, level int32 }

func (e *engine) bump(a atom) {
	if a.v&1 == 1 {
		a = a.not()
	}
	slot := e.slot(a)
	en := &e.entries[slot]
	en.activity += e.bonus
	changed := en.atom != a
	switch en.atom = a; {
	case en.position > 0:
		e.rise(slot, en.position-1)
	case en.position == 0 || changed:
		e.insert(slot)
	}
}

func (e *engine) insert(slot int32) {
	e.heap = append(e.heap, slot)
	e.rise(slot, int32(len(e.heap)-1))
}

func (e *engine) rise(slot, at int32) {
	for activity := e.entries[slot].activity; at > 0 && e.entries[e.heap[(at-1)/2]].activity < activity; at = (at - 1) / 2 {
		e.heap[at] = e.heap[(at-1)/2]
		e.entries[e.heap[at]].position = at + 1
	}
	e.heap[at], e.entries[slot].position = slot, at+1
}

// mostActive returns the highest ranked atom that is undecided, if any is.
func (e *engine) mostActive() (atom, bool) {
	for len(e.heap) > 0 {
		top := e.heap[0]
		if a := e.entries[top].atom; !e.holds(a) && !e.fails(a) {
			return a, true
		}
		e.pop()
		e.entries[top].position, e.closed = none, append(e.closed, closedSlot{slot: top, level: int32(len(e.levels))})
		e.meter.Add(70)
	}
	return atom{}, false
}

func (e *engine) pop() {
	slot := e.heap[len(e.heap)-1]
	heap, entries := e.heap[:len(e.heap)-1], e.entries
	if e.heap = heap; len(heap) == 0 {
		return
	}
	at := 0
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && entries[heap[child+1]].activity > entries[heap[child]].activity {
			child++
		}
		if entries[heap[child]].activity <= entries[slot].activity {
			break
		}
		heap[at] = heap[child]
		entries[heap[at]].position = int32(at + 1)
	}
	heap[at], entries[slot].position = slot, int32(at+1)
}

// reopen ranks again the atoms that were closed above a level.
func (e *engine) reopen(level int) {
	for _, c := range slices.Backward(e.closed) {
		if int(c.level) <= level {
			return
		}
		if e.closed = e.closed[:len(e.closed)-1]; e.entries[c.slot].position == none {
			e.insert(c.slot)
			e.meter.Add(25)
		}
	}
}

// decay makes later conflicts count for more.
func (e *engine) decay() {
	if e.bonus *= kDecay; e.bonus > 1e100 {
		for k := range e.entries {
			e.entries[k].activity /= 1e100
		}
		e.bonus /= 1e100
	}
	if e.clauseBonus *= 1.001; e.clauseBonus > 1e20 {
		for k := range e.all {
			e.all[k].activity /= 1e20
		}
		e.clauseBonus /= 1e20
	}
}

// clearRanking forgets all activity.
func (e *engine) clearRanking() {
	for _, slot := range e.heap {
		e.entries[slot] = entry{}
	}
	for _, c := range e.closed {
		e.entries[c.slot] = entry{}
	}
	e.heap, e.closed = e.heap[:0], e.closed[:0]
}
