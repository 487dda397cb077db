package exact

// point is a variable plus a constant.
type point struct {
	v      variable
	offset int64
}

func (p point) mirror() point           { return point{p.v.neg(), -p.offset} }
func (p point) atLeast(time int64) atom { return atLeast(p.v, time-p.offset) }
func (p point) atMost(time int64) atom  { return atMost(p.v, time-p.offset) }

// task is one activity's use of one resource. Its demand is 0 in a mode that has
// no duration.
type task struct {
	start      variable
	end        point
	demand     point
	isFlexible bool // the demand depends on the mode
}

// cumulative is a renewable resource.
type cumulative struct {
	capacity  int64
	tasks     []task
	maxDemand int64
	// The tasks by latest start and by earliest end. Bounds change little from
	// one call to the next, so these stay nearly sorted.
	rises, falls []edge
}

// edge is where the part of a task that runs in any case begins or ends.
type edge struct {
	time int64
	task int32
}

// core is that part: from the latest start to the earliest end.
type core struct{ start, end, demand int64 }

// step is a stretch over which the cores add up to one height.
type step struct{ start, end, height int64 }

type resources struct {
	cumulatives []cumulative
	cores       []core
	steps       []step
	holders     []holder
}

// propagateResource is time-table propagation: no task may overlap a stretch
// where the cores of the others leave it no room (Schutt, Feydy, Stuckey and
// Wallace 2011).
func (e *engine) propagateResource(index int32) (ok bool) {
	c := &e.cumulatives[index]
	peak := e.buildSteps(c)
	if peak.height > c.capacity {
		middle := peak.start + (peak.end-1-peak.start)/2
		e.conflict = e.explainLoad(e.conflict[:0], c, none, middle, middle+1, c.capacity+1, int32(len(e.trail)))
		return false
	}
	if len(e.steps) == 0 {
		return true
	}
	for k := range c.tasks {
		t, own := &c.tasks[k], e.cores[k]
		if own.demand+peak.height > c.capacity && (!e.fixed(t.start) || !e.fixed(t.end.v)) && !e.sweep(index, int32(k)) {
			return false
		}
		if t.isFlexible && own.start < own.end && !e.fixed(t.demand.v) {
			e.limitDemand(index, int32(k))
		}
	}
	return true
}

// buildSteps fills e.cores, and e.steps with the stretches that are high enough
// to matter. It returns the highest.
func (e *engine) buildSteps(c *cumulative) (peak step) {
	cores, low := e.cores[:len(c.tasks)], e.low
	for k := range c.tasks {
		t := &c.tasks[k]
		cores[k] = core{start: -low[t.start.neg()], end: low[t.end.v] + t.end.offset, demand: low[t.demand.v] + t.demand.offset}
	}
	for k := range c.rises {
		c.rises[k].time, c.falls[k].time = cores[c.rises[k].task].start, cores[c.falls[k].task].end
	}
	e.meter.Add(40 + 17*len(cores) + 2*(resort(c.rises)+resort(c.falls)))
	e.steps = e.steps[:0]
	var height, since int64
	rises, matters := c.rises, c.capacity-c.maxDemand
	move := func(time, by int64) {
		if time > since && height > matters {
			s := step{start: since, end: time, height: height}
			if e.steps = append(e.steps, s); height > peak.height {
				peak = s
			}
		}
		height, since = height+by, time
	}
	for _, fall := range c.falls {
		ending := &cores[fall.task]
		if ending.start >= ending.end {
			continue
		}
		for ; len(rises) > 0 && rises[0].time < fall.time; rises = rises[1:] {
			if beginning := &cores[rises[0].task]; beginning.start < beginning.end {
				move(beginning.start, beginning.demand)
			}
		}
		move(fall.time, -ending.demand)
	}
	return peak
}

// resort is an insertion sort. It returns the number of moves.
func resort(edges []edge) (moves int) {
	for k := 1; k < len(edges); k++ {
		moving, at := edges[k], k
		if edges[k-1].time <= moving.time {
			continue
		}
		for ; at > 0 && edges[at-1].time > moving.time; at-- {
			edges[at] = edges[at-1]
		}
		edges[at], moves = moving, moves+4+k-at
	}
	return moves
}

// sweep pushes a task's start later and its end earlier, past each step that has
// no room for it. A step within its own core already counts it.
func (e *engine) sweep(index, k int32) (ok bool) {
	c := &e.cumulatives[index]
	t, own, steps := &c.tasks[k], e.cores[k], e.steps
	room := c.capacity - own.demand
	e.meter.Add(12 + 2*len(steps))
	start, end := e.low[t.start], own.end
	for j := range steps {
		s := &steps[j]
		if s.start >= end || s.start >= own.start && s.end <= own.end {
			break
		}
		if s.end > start && s.height > room {
			if !e.set(atLeast(t.start, s.end), reason{cause: byTimetable, index: index, part: 2 * k, at: s.start}) {
				return false
			}
			start, end = s.end, e.low[t.end.v]+t.end.offset
		}
	}
	start, end = own.start, e.high(t.end.v)+t.end.offset
	for j := len(steps) - 1; j >= 0; j-- {
		s := &steps[j]
		if s.end <= start || s.start >= own.start && s.end <= own.end {
			break
		}
		if s.start < end && s.height > room {
			if !e.set(t.end.atMost(s.start), reason{cause: byTimetable, index: index, part: 2*k + 1, at: -s.end}) {
				return false
			}
			start, end = e.high(t.start), s.start
		}
	}
	return true
}

// limitDemand rules out the modes that need more than is free over a task's core.
func (e *engine) limitDemand(index, k int32) {
	c := &e.cumulatives[index]
	own := e.cores[k]
	for _, s := range e.steps {
		if s.start >= own.start && s.end <= own.end {
			e.set(c.tasks[k].demand.atMost(c.capacity-s.height+own.demand), reason{cause: byHeadroom, index: index, part: k, at: s.start + (s.end-1-s.start)/2})
		}
	}
	e.meter.Add(2 * len(e.steps))
}

// explainPush shows that the task would overlap others that leave it no room. A
// push of the end is explained as one of the start with time reversed.
func (e *engine) explainPush(out []atom, a atom, why reason, position int32) []atom {
	c := &e.cumulatives[why.index]
	t, reversed := &c.tasks[why.part/2], why.part%2 == 1
	start, end := point{v: t.start}, t.end
	if reversed {
		start, end = end.mirror(), start.mirror()
	}
	pushedTo := a.min + start.offset
	from := max(why.at, min(pushedTo, e.lowBefore(end.v, position)+end.offset)-1)
	to := max(pushedTo, from+1)
	demand := e.lowBefore(t.demand.v, position) + t.demand.offset
	out = append(out, end.atLeast(from+1), t.demand.atLeast(demand))
	if reversed {
		from, to = -to, -from
	}
	return e.explainLoad(out, c, why.part/2, from, to, c.capacity-demand+1, position)
}

func (e *engine) explainHeadroom(out []atom, a atom, why reason, position int32) []atom {
	c := &e.cumulatives[why.index]
	t := &c.tasks[why.part]
	out = append(out, atMost(t.start, why.at), t.end.atLeast(why.at+1))
	return e.explainLoad(out, c, why.part, why.at, why.at+1, c.capacity+a.min-t.demand.offset, position)
}

// holder is a task that runs over a stretch, and the event since which it must.
type holder struct {
	task, since int32
	demand      int64
}

// explainLoad shows that tasks other than except hold at least load throughout
// [from, to). It prefers those that have been known to for longest.
func (e *engine) explainLoad(out []atom, c *cumulative, except int32, from, to, load int64, position int32) []atom {
	holders, spare := e.holders[:0], -load
	for k := range c.tasks {
		t := &c.tasks[k]
		started, running := atMost(t.start, from), t.end.atLeast(to)
		if !e.holds(started) || !e.holds(running) || int32(k) == except {
			continue
		}
		h := holder{task: int32(k), demand: e.lowBefore(t.demand.v, position) + t.demand.offset}
		if h.since = max(e.source(started), e.source(running), e.source(t.demand.atLeast(h.demand))); h.since >= position || h.demand == 0 {
			continue
		}
		holders, spare = append(holders, h), spare+h.demand
		for at := len(holders) - 1; at > 0 && holders[at-1].since < h.since; at-- {
			holders[at], holders[at-1] = holders[at-1], h
		}
	}
	for _, h := range holders {
		if t := &c.tasks[h.task]; h.demand <= spare {
			spare -= h.demand
		} else if out = append(out, atMost(t.start, from), t.end.atLeast(to)); t.isFlexible {
			out = append(out, t.demand.atLeast(h.demand))
		}
	}
	e.holders = holders
	e.meter.Add(20 + 3*len(c.tasks) + 25*len(holders))
	return out
}
