package exact

// maxDepth bounds how far back a clause's atoms are traced to see if it can spare them.
const maxDepth = 6

// analysis is the working state of [engine.learn].
type analysis struct {
	marks []mark // by event
	// marked lists the events whose marks must be cleared, and earlier those of
	// them that lie below the conflict's level; kept are those left in the clause.
	marked, earlier, kept []int32
	// strongest is, by variable, the latest of the earlier events on it.
	strongest       []int32
	reasons, learnt []atom
	// levelSeen stamps levels with the number of the conflict: negative if they
	// have earlier events, and positive once counted for the glue.
	levelSeen []int64
	conflicts int64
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
		if v := e.trail[k].v; e.strongest[v] == k && v != first.v && !e.redundant(k, e.marks[k].need, maxDepth) {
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
	switch m.state {
	case implied:
		return m.need >= a.min
	case needed, notImplied:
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
