package exact

import "github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"

// arc is to >= from + lag, whenever an atom holds. One that has a curve takes that
// in the place of adding the lag.
type arc struct {
	from, to variable
	lag      int64
	when     atom
	curve    *curve
}

// curve is a calendar's map, or its inverse, as it acts on lower bounds or, mirrored, on upper ones.
type curve struct {
	instance.Shift
	inverse, mirrored bool
}

// at returns the least value of the head that a value of the tail allows.
func (c *curve) at(from int64) int64 {
	if c.mirrored {
		return 1 - c.backward(1-from)
	}
	return c.forward(from)
}

// least returns the least value of the tail that forces a value of the head.
func (c *curve) least(to int64) int64 {
	if c.mirrored {
		return 1 - c.forward(1-to)
	}
	return c.backward(to)
}

func (c *curve) forward(x int64) int64 {
	if c.inverse {
		return c.Least(x)
	}
	return c.At(x)
}

func (c *curve) backward(y int64) int64 {
	if c.inverse {
		return c.At(y-1) + 1
	}
	return c.Least(y)
}

func (a *arc) at(from int64) int64 {
	if a.curve == nil {
		return from + a.lag
	}
	return a.curve.at(from)
}

func (a *arc) least(to int64) int64 {
	if a.curve == nil {
		return to - a.lag
	}
	return a.curve.least(to)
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
	e.addPair(arc{from, to, lag, when, nil}, arc{to.neg(), from.neg(), lag, when, nil})
}

// addCurve requires to >= shift.At(from) or, with inverse, to >= shift.Least(from).
func (e *engine) addCurve(from, to variable, shift instance.Shift, inverse bool, when atom) {
	e.addPair(arc{from, to, 0, when, &curve{shift, inverse, false}}, arc{to.neg(), from.neg(), 0, when, &curve{shift, inverse, true}})
}

func (e *engine) addPair(forward, mirrored arc) {
	when := forward.when
	for _, a := range [2]arc{forward, mirrored} {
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
			e.require(atLeast(a.to, a.at(e.low[a.from])))
		} else if a.at(e.low[a.from]) > e.high(a.to) {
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
		need := from + a.lag
		if a.curve != nil {
			if e.fails(a.when) {
				continue
			}
			need = a.curve.at(from)
			e.meter.Add(8)
		}
		switch {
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
		if a := &e.arcs[k]; e.holds(a.when) && a.at(low[a.from]) > low[a.to] && !e.push(k) {
			return false
		}
	}
	e.meter.Add(4 * (len(e.leaving[v]) + len(e.guarded[v])))
	return true
}

// push raises the head of an arc that holds.
func (e *engine) push(k int32) (ok bool) {
	a := &e.arcs[k]
	if a.curve != nil {
		return e.set(atLeast(a.to, a.at(e.low[a.from])), reason{cause: byCurve, index: k})
	}
	if e.loops && e.closesLoop(a) {
		return false
	}
	return e.set(atLeast(a.to, a.at(e.low[a.from])), reason{cause: byArc, index: k, at: int64(e.last[a.from])})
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
