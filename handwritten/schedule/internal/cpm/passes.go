package cpm

import (
	"errors"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// maxLoopSteps bounds the moves made inside loops of links. Under calendars a
// loop may fit only weeks later, so one round more than it has arcs proves nothing.
const maxLoopSteps = 2_000_000

// ErrUnsettled means that no times were found for a loop of links, though there may be some.
var ErrUnsettled = errors.New("no times were found that keep a loop of links under its calendars and delays; loosen its maximum lags")

// Earliest returns the earliest times with resources and deadlines ignored, or else
// the loop or the chain into a fixed start that leaves none. They are in the modes
// and with the crews of like or, if that is nil, bounds that hold for every choice.
func Earliest(p *model.Problem, like *model.Solution) (model.Solution, *model.Fault, error) {
	free := *p
	free.DropDeadlines()
	n := New(&free)
	t, fault, err := n.Earliest(like)
	if t == nil {
		return model.Solution{}, fault, err
	}
	if like == nil {
		t.modes = make([]int, len(p.Activities))
		for i := range t.modes {
			for m := range p.Activities[i].Modes {
				if p.Remaining(i, m) < p.Remaining(i, t.modes[i]) {
					t.modes[i] = m
				}
			}
		}
	}
	s, err := n.solution(t)
	return s, nil, err
}

// Earliest is the forward pass, as for the function [Earliest], but a deadline that it misses is a fault.
func (n *Network) Earliest(like *model.Solution) (*Times, *model.Fault, error) {
	var modes []int
	if like != nil {
		modes, n.crews = like.Modes, like.Crews
	}
	t := newTimes(len(n.Activities), modes, anytime)
	if fault := n.impossibleLoop(modes); fault != nil {
		return nil, fault, nil
	}
	if stuck := n.forward(t, func(i int) bool { return n.advance(i, t, anytime) }); stuck >= 0 {
		if n.beyondCalendars(t.Ends[stuck]) {
			return nil, n.loopFault(stuck, t), nil
		}
		return nil, nil, ErrUnsettled
	}
	if fault := n.deadlineFault(t); fault != nil {
		return nil, fault, nil
	}
	return t, nil, nil
}

func (n *Network) beyondCalendars(point Time) bool {
	return n.Calendar != nil && n.Calendar.Origin()+calendar.Time(point) > n.Calendar.Horizon().To
}

// forward has advance move each activity until none moves. It returns -1, or an activity of a loop that does not settle.
func (n *Network) forward(t *Times, advance func(i int) bool) (stuck int) {
	steps, dirty := maxLoopSteps+8*len(t.Ends), slices.Repeat([]bool{true}, len(t.Ends))
	for g := range n.groups.count() {
		group := n.groups.at(g)
		// Sweeps in turn forwards and backwards carry a change along a whole chain of maximum lags.
		for sweep, again := 0, true; again; sweep++ {
			again = false
			for at := range group {
				if sweep%2 == 1 {
					at = len(group) - 1 - at
				}
				i := int(group[at])
				if !dirty[i] {
					continue
				}
				if dirty[i] = false; !advance(i) {
					continue
				}
				if steps--; sweep > 2 && (steps < 0 || n.beyondCalendars(t.Ends[i])) {
					return i
				}
				for _, arc := range n.out.at(i) {
					if to := n.Arcs[arc].To; n.group[to] == n.group[i] {
						dirty[to], again = true, true
					}
				}
			}
			steps -= len(group) / 32
		}
	}
	return -1
}

// advance moves an activity to its earliest times, and reports whether they are later than before.
func (n *Network) advance(i int, t *Times, floor Time) bool {
	first, last := 0, len(n.Activities[i].Modes)-1
	if t.modes != nil {
		first, last = t.modes[i], t.modes[i]
	}
	best := window{start: never, end: never}
	for mode := first; mode <= last; mode++ {
		k := n.task(i, mode)
		var w window
		if t.modes == nil && n.isOpen(&k, mode) {
			w = n.openTimes(k, &n.Activities[i].Modes[mode], t)
		} else {
			w = n.earliest(&k, t, floor)
			w.start, w.end = n.fit(&k, w)
		}
		if best.start = min(best.start, w.start); w.end < best.end {
			best.end, best.driver = w.end, w.driver
		}
	}
	return t.raise(i, best)
}

func (t *Times) raise(i int, w window) (raised bool) {
	if w.start <= t.Starts[i] && w.end <= t.Ends[i] {
		return false
	}
	t.Starts[i], t.Ends[i], t.driver[i] = max(w.start, t.Starts[i]), max(w.end, t.Ends[i]), w.driver
	return true
}

// isOpen reports whether pauses, or the calendars or the pace of a crew that is yet to be picked, may stretch a task.
func (n *Network) isOpen(k *task, mode int) bool {
	a := &n.Activities[k.activity]
	if k.work == 0 || k.timing.Pinned() {
		return false
	}
	m := &a.Modes[mode]
	return a.Interruptible || n.Paced(m) || n.Calendar != nil && slices.ContainsFunc(m.Needs, func(need model.Need) bool {
		return slices.ContainsFunc(need.Resources, func(r int) bool { c := n.CrewCalendar(m, r); return c != nil && !k.hours.Is(c) })
	})
}

// openTimes bounds the start and the end of an open task. A link to its end need not hold its start back.
func (n *Network) openTimes(k task, mode *model.Mode, t *Times) window {
	own := k
	k.hours = model.Hours{Hours: calendar.HoursOf(mode.Calendar)}
	endDriver, endBound := int32(-1), anytime
	for _, arc := range n.in.at(k.activity) {
		if a := &n.Arcs[arc]; a.ToEnd && !n.isOpenEnded(a) {
			if bound := n.bound(a, own.hours.Hours, t); bound > endBound {
				endDriver, endBound = arc, bound
			}
		}
	}
	if k.timing.FinishAfter.Set {
		k.timing = new(*k.timing)
		k.timing.FinishAfter = model.Limit{}
	}
	w := n.earliestBy(&k, t, anytime, func(a *Arc, k *task, t *Times) (Time, Time) {
		if a.ToEnd {
			return anytime, anytime
		}
		return n.demanded(a, k, t)
	})
	if len(mode.Needs) == 0 {
		k.hours = own.hours
	}
	result := window{driver: w.driver}
	result.start, result.end = n.fit(&k, w)
	for _, need := range mode.Needs {
		start, end := never, never
		for _, r := range need.Resources {
			own.hours = n.Hours(mode, []model.Assignment{{Resource: r}})
			from, to := n.fit(&own, w)
			start, end = min(start, from), min(end, to)
		}
		if need.Count > 0 && end < never && (mode.Calendar != nil || n.CrewCalendar(mode, need.Resources[0]) != nil) {
			result.start, result.end = max(result.start, start), max(result.end, end)
		}
	}
	if endBound > result.end && !k.timing.Mandatory {
		result.end, result.driver = endBound, endDriver
	}
	return result
}

// isOpenEnded reports whether the crew of an arc's target decides what the arc asks of its end.
func (n *Network) isOpenEnded(a *Arc) bool {
	return n.HasOpenHours(a.To) && !a.Reversed && (n.Rules != model.Plain || a.Lag == 0 && !a.FromEnd)
}

// backward returns the latest times that keep each activity's finish.
func (n *Network) backward(early *Times, finishes []Time) *Times {
	count := len(early.Ends)
	late, steps, dirty := newTimes(count, early.modes, never), maxLoopSteps+8*count, slices.Repeat([]bool{true}, count)
	// Only date constraints and progress can leave a feasible plan with negative float.
	strict := n.Rules == model.Plain && !slices.ContainsFunc(n.Activities, func(a model.Activity) bool { return a.Timing != nil && *a.Timing != model.Timing{} })
	for g := n.groups.count() - 1; g >= 0; g-- {
		group := n.groups.at(g)
		for sweep, again := 0, true; again; sweep++ {
			again = false
			for at := range group {
				if sweep%2 == 0 {
					at = len(group) - 1 - at
				}
				i := int(group[at])
				if !dirty[i] {
					continue
				}
				dirty[i] = false
				k := n.task(i, early.modes[i])
				start := n.latest(&k, late, finishes[i])
				if strict || len(group) > 1 {
					// The plan itself shows that it fits there.
					start = max(start, early.Starts[i])
				}
				if steps--; steps < 0 && sweep > 0 {
					start = early.Starts[i]
				}
				if start >= late.Starts[i] {
					continue
				}
				late.Starts[i], late.Ends[i] = start, n.lateEnd(&k, start, early)
				for _, arc := range n.in.at(i) {
					if from := n.Arcs[arc].From; n.group[from] == n.group[i] {
						dirty[from], again = true, true
					}
				}
			}
			steps -= len(group) / 32
		}
	}
	return late
}
