package exact

// arc is to >= from + lag, whenever an atom holds.
type arc struct {
	from, to variable
	lag      int64
	when     atom
}

// network holds the arcs, each along with its mirror image on upper bounds.
type network struct {
	arcs []arc
	// By variable: the arcs that leave it, and those whose condition is on it.
	leaving, guarded [][]int32
	// loops is set if the arcs that hold might form a loop.
	loops bool
}

func (e *engine) addArc(from, to variable, lag int64, when atom) {
	for _, a := range [2]arc{{from, to, lag, when}, {to.neg(), from.neg(), lag, when}} {
		k := int32(len(e.arcs))
		e.arcs, e.leaving[a.from] = append(e.arcs, a), append(e.leaving[a.from], k)
		if when != always {
			e.guarded[when.v] = append(e.guarded[when.v], k)
		}
	}
}

// applyArcs propagates arcs that were added at the root.
func (e *engine) applyArcs(first int) {
	for k := first; k < len(e.arcs) && !e.refuted; k++ {
		if a := &e.arcs[k]; e.holds(a.when) {
			e.require(atLeast(a.to, e.low[a.from]+a.lag))
		} else if e.low[a.from]+a.lag > e.high(a.to) {
			e.require(a.when.not())
		}
	}
}

// dropArcs removes the latest arcs, which have no conditions, to leave count.
func (e *engine) dropArcs(count int) {
	for _, a := range e.arcs[count:] {
		e.leaving[a.from] = e.leaving[a.from][:len(e.leaving[a.from])-1]
	}
	e.arcs = e.arcs[:count]
}

func (e *engine) propagateArcs(v variable) (ok bool) {
	low, from := e.low, e.low[v]
	for _, k := range e.leaving[v] {
		a := &e.arcs[k]
		switch need := from + a.lag; {
		case need <= low[a.to]:
		case e.holds(a.when):
			if !e.push(k) {
				return false
			}
		case need > -low[a.to.neg()]:
			e.set(a.when.not(), reason{cause: byBrokenArc, index: k})
		}
	}
	for _, k := range e.guarded[v] {
		if a := &e.arcs[k]; e.holds(a.when) && low[a.from]+a.lag > low[a.to] && !e.push(k) {
			return false
		}
	}
	e.meter.Add(4 * (len(e.leaving[v]) + len(e.guarded[v])))
	return true
}

// push raises the head of an arc that holds.
func (e *engine) push(k int32) (ok bool) {
	a := &e.arcs[k]
	if e.loops && e.closesLoop(a) {
		return false
	}
	return e.set(atLeast(a.to, e.low[a.from]+a.lag), reason{cause: byArc, index: k, at: int64(e.last[a.from])})
}

// closesLoop reports whether arcs alone lead from a's head to its tail, in which
// case they would raise each other for ever. Their conditions are the conflict.
func (e *engine) closesLoop(a *arc) bool {
	origin := e.last[a.to]
	if origin == none || int(e.trail[origin].level) < len(e.levels) {
		return false
	}
	k := e.last[a.from]
	for k > origin && e.trail[k].why.cause == byArc {
		k = int32(e.trail[k].why.at)
		e.meter.Add(3)
	}
	if k != origin {
		return false
	}
	e.conflict = append(e.conflict[:0], a.when)
	for k = e.last[a.from]; k != origin; k = int32(e.trail[k].why.at) {
		e.conflict = append(e.conflict, e.arcs[e.trail[k].why.index].when)
	}
	return true
}
