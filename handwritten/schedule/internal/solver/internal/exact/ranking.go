package exact

import "slices"

// Each conflict counts this much more than the one before, for atoms and clauses.
const atomGrowth, clauseGrowth = 1.05, 1.001

// ranking orders atoms by their part in recent conflicts.
type ranking struct {
	entries []entry // by slot
	heap    []int32
	bonus   float64
	// closed holds the slots taken off the heap, with the level at the time.
	closed []closedSlot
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
	if e.bonus *= atomGrowth; e.bonus > 1e100 {
		for k := range e.entries {
			e.entries[k].activity /= 1e100
		}
		e.bonus /= 1e100
	}
	if e.clauseBonus *= clauseGrowth; e.clauseBonus > 1e20 {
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
