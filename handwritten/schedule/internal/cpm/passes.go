package cpm

import (
	"errors"
	"reflect"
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
// the loop that leaves none. They are in the modes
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

// settle has each activity moved, with or against the arcs, and again within a loop until none moves.
// Looping is set from a loop's fourth sweep on, and spent once the loops have had too many moves.
func (n *Network) settle(backwards bool, move func(i int, looping, spent bool) bool) {
	steps, dirty := maxLoopSteps+8*len(n.group), slices.Repeat([]bool{true}, len(n.group))
	onwards := n.out
	if backwards {
		onwards = n.in
	}
	for g := range n.groups.Len() {
		group := n.groups.At(nth(g, n.groups.Len(), backwards))
		// Sweeps in turn one way and the other carry a change along a whole chain of maximum lags.
		for sweep, again := 0, true; again; sweep++ {
			again, steps = false, steps-len(group)/32
			for at := range group {
				i := int(group[nth(at, len(group), backwards != (sweep%2 == 1))])
				if !dirty[i] {
					continue
				}
				if dirty[i] = false; !move(i, sweep > 2, steps < 0) {
					continue
				}
				steps--
				for _, arc := range onwards.At(i) {
					if other := n.Arcs[arc].From + n.Arcs[arc].To - i; n.group[other] == n.group[i] {
						dirty[other], again = true, true
					}
				}
			}
		}
	}
}

// nth returns the index of the k-th of so many, counted from the first or from the last.
func nth(k, count int, backwards bool) int {
	if backwards {
		return count - 1 - k
	}
	return k
}

// forward has advance move each activity until none moves. It returns -1, or an activity of a loop that does not settle.
func (n *Network) forward(t *Times, advance func(i int) bool) (stuck int) {
	stuck = -1
	n.settle(false, func(i int, looping, spent bool) bool {
		moved := stuck < 0 && advance(i)
		if moved && looping && (spent || n.beyondCalendars(t.Ends[i])) {
			stuck = i
		}
		return moved
	})
	return stuck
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
	k.hours, k.stretches = model.Hours{Hours: calendar.HoursOf(mode.Calendar)}, true
	w := n.earliest(&k, t, anytime)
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
	for _, arc := range n.in.At(k.activity) {
		a := &n.Arcs[arc]
		// The crew may decide what an arc asks of the end.
		if !a.ToEnd || k.timing.Mandatory || n.HasOpenHours(a.To) && !a.Reversed && (n.Rules != model.Plain || a.Lag == 0 && !a.FromEnd) {
			continue
		}
		if bound := n.bound(a, n.Hours(mode, nil).Hours, t); bound > result.end {
			result.end, result.driver = bound, arc
		}
	}
	return result
}

// backward returns the latest times that keep each activity's finish.
func (n *Network) backward(early *Times, finishes []Time) *Times {
	late := newTimes(len(early.Ends), early.modes, never)
	// Only date constraints and progress can leave a feasible plan with negative float.
	strict := n.Rules == model.Plain && !slices.ContainsFunc(n.Activities, func(a model.Activity) bool { return a.Timing != nil && !reflect.ValueOf(*a.Timing).IsZero() })
	n.settle(true, func(i int, looping, spent bool) bool {
		k := n.task(i, early.modes[i])
		start := n.latest(&k, late, finishes[i])
		// The plan itself shows that it fits at its early start.
		if looping && spent {
			start = early.Starts[i]
		} else if strict || len(n.groups.At(int(n.group[i]))) > 1 {
			start = max(start, early.Starts[i])
		}
		if start >= late.Starts[i] {
			return false
		}
		late.Starts[i], late.Ends[i] = start, n.lateEnd(&k, start, early)
		return true
	})
	return late
}
