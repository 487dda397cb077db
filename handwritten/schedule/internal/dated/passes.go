package dated

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// maxLoopSteps bounds the moves made inside loops of links. Under calendars a
// loop may fit only weeks later, so one round more than it has arcs proves nothing.
const maxLoopSteps = 2_000_000

// unsettled is a loop of links for which the forward pass found no times.
type unsettled struct {
	activity int
	// hopeless is set if the loop pushed itself past the calendars' horizon.
	hopeless bool
}

// forward returns the earliest times in the given modes, or over all modes if
// those are nil. No activity starts before its floor, if there are floors.
func (n *network) forward(modes []int, floors []calendar.Time) (*times, *unsettled) {
	t := newTimes(len(n.in), modes)
	horizon := n.Calendar.Horizon().To
	steps := maxLoopSteps + 8*len(n.in)
	queued := make([]bool, len(n.in))
	var queue []int
	for _, group := range n.groups {
		queue = append(queue[:0], group...)
		for _, i := range group {
			queued[i] = true
		}
		for next := 0; next < len(queue); next++ {
			i, floor := queue[next], anytime
			if queued[i] = false; floors != nil {
				floor = floors[i]
			}
			if !n.advance(i, t, floor) {
				continue
			}
			if steps--; next >= 2*len(group) && (steps < 0 || t.end[i] > horizon) {
				return t, &unsettled{i, steps >= 0}
			}
			for _, k := range n.out[i] {
				if to := n.arcs[k].to; n.group[to] == n.group[i] && !queued[to] {
					queued[to], queue = true, append(queue, to)
				}
			}
		}
	}
	return t, nil
}

// advance moves an activity to its earliest times, and reports whether they are later than before.
func (n *network) advance(i int, t *times, floor calendar.Time) bool {
	first, last := 0, len(n.Base.Activities[i].Modes)-1
	if t.mode != nil {
		first, last = t.mode[i], t.mode[i]
	}
	start, end, driver := never, never, int32(-1)
	for mode := first; mode <= last; mode++ {
		w := n.earliest(i, mode, t, floor)
		s, e := n.fit(i, mode, w)
		if start = min(start, s); e < end {
			end, driver = e, w.driver
		}
	}
	if start <= t.start[i] && end <= t.end[i] {
		return false
	}
	t.start[i], t.end[i], t.driver[i] = max(start, t.start[i]), max(end, t.end[i]), driver
	return true
}

// allowed returns the latest start that an arc leaves its source, given the times of its target.
func (n *network) allowed(a *arc, t *times, mode int) calendar.Time {
	limit := t.start[a.to]
	if a.toEnd {
		limit = t.end[a.to]
	}
	target := n.timing(a.to)
	if limit == never || target.begun() && target.pinned() {
		return never
	}
	if target.Delay > 0 && !a.reversed {
		limit -= calendar.Time(target.Delay)
	}
	if a.lag != 0 || a.reversed {
		limit = a.calendar.StartAt(a.calendar.Index(limit) - a.lag)
	}
	if a.fromEnd {
		return n.startBefore(a.from, mode, limit)
	}
	if source := n.timing(a.from); source.begun() && !n.followsRemainingWork(source) {
		return never
	}
	return n.startBy(a.from, mode, limit)
}

// startBefore returns the latest start from which the work is done by end.
func (n *network) startBefore(i, mode int, end calendar.Time) calendar.Time {
	if end == never {
		return never
	}
	return n.calendarOf(i, mode).Add(end, -n.remaining(i, mode))
}

// startBy returns the latest start that has no work of its calendar between it and limit.
func (n *network) startBy(i, mode int, limit calendar.Time) calendar.Time {
	if c := n.calendarOf(i, mode); limit != never && n.remaining(i, mode) > 0 {
		return c.StartAt(c.Index(limit))
	}
	return limit
}

// backward returns the latest times that keep each activity's finish.
func (n *network) backward(early *times, finishes []calendar.Time) *times {
	count := len(n.in)
	late := &times{start: slices.Repeat([]calendar.Time{never}, count), end: slices.Repeat([]calendar.Time{never}, count), mode: early.mode}
	steps := maxLoopSteps + 8*count
	// Only date constraints and progress can leave a feasible plan with negative float.
	strict := n.Rules == Plain && !slices.ContainsFunc(n.Timing, func(t *Timing) bool { return t != nil && *t != noTiming })
	queued := make([]bool, count)
	var queue []int
	for _, group := range slices.Backward(n.groups) {
		queue = append(queue[:0], group...)
		slices.Reverse(queue)
		for _, i := range group {
			queued[i] = true
		}
		for next := 0; next < len(queue); next++ {
			i := queue[next]
			queued[i] = false
			start := n.latest(i, late, finishes[i])
			if strict || len(group) > 1 {
				// The plan itself shows that it fits there.
				start = max(start, early.start[i])
			}
			if steps--; steps < 0 && next >= len(group) {
				start = early.start[i]
			}
			if start >= late.start[i] {
				continue
			}
			late.start[i], late.end[i] = start, n.lateEnd(i, start, early)
			for _, k := range n.in[i] {
				if from := n.arcs[k].from; n.group[from] == n.group[i] && !queued[from] {
					queued[from], queue = true, append(queue, from)
				}
			}
		}
	}
	return late
}

// lateEnd returns the end that goes with a late start. The other tools let a link
// bind a finish from inside the pause that follows it, which takes no float from the predecessor.
func (n *network) lateEnd(i int, start calendar.Time, early *times) calendar.Time {
	c := n.calendarOf(i, early.mode[i])
	end := c.Add(start, c.Work(early.start[i], early.end[i]))
	if n.Rules == Plain {
		return end
	}
	return max(end, min(n.earliest(i, early.mode[i], early, anytime).end, c.StartAt(c.Index(end))))
}

func (n *network) latest(i int, late *times, finish calendar.Time) calendar.Time {
	a, timing, mode := &n.Base.Activities[i], n.timing(i), late.mode[i]
	own := n.startBy(i, mode, n.latestStart(i, mode, timing))
	if timing.Mandatory && own != never && own <= n.startBy(i, mode, n.release(i, mode)) {
		return own // It must be on that date, whatever follows.
	}
	start := min(own, n.startBefore(i, mode, min(finish, n.deadline(i))))
	if a.Fixed.Set {
		start = min(start, n.startBy(i, mode, n.at(a.Fixed.Time)))
	}
	for _, k := range n.out[i] {
		start = min(start, n.allowed(&n.arcs[k], late, mode))
	}
	return start
}

// loopFault names the loop that drives an activity.
func (n *network) loopFault(i int, t *times) *model.Fault {
	seen := map[int]bool{}
	for ; !seen[i] && t.driver[i] >= 0; i = n.arcs[t.driver[i]].from {
		seen[i] = true
	}
	if !seen[i] {
		return &model.Fault{Kind: model.FaultCombination, Activities: n.groups[slices.IndexFunc(n.groups, func(g []int) bool { return slices.Contains(g, i) })]}
	}
	return n.chain(model.FaultCycle, i, t)
}

// chain follows the drivers back from an activity, and lists them in order.
func (n *network) chain(kind model.FaultKind, last int, t *times) *model.Fault {
	fault := &model.Fault{Kind: kind, Minimal: true}
	seen, seenLink := map[int]bool{}, map[int]bool{}
	for i := last; !seen[i]; {
		seen[i], fault.Activities = true, append(fault.Activities, i)
		if t.driver[i] < 0 {
			break
		}
		a := &n.arcs[t.driver[i]]
		if i = a.from; !seenLink[a.link] {
			seenLink[a.link], fault.Links = true, append(fault.Links, a.link)
		}
	}
	slices.Reverse(fault.Activities)
	slices.Reverse(fault.Links)
	return fault
}

// deadlineFault explains the limit that the earliest times miss by most, if any.
func (n *network) deadlineFault(t *times) *model.Fault {
	worst, most := -1, int64(0)
	for i, a := range n.Base.Activities {
		if len(a.Modes) > 1 && t.end[i] <= n.deadline(i) {
			continue // A fixed start may suit another mode's calendar.
		}
		if late := n.overrun(i, t); late > most {
			worst, most = i, late
		}
	}
	if worst < 0 {
		return nil
	}
	fault := n.chain(model.FaultDeadline, worst, t)
	fault.Excess = most
	switch a, deadline := &n.Base.Activities[worst], n.deadline(worst); {
	case t.end[worst] <= deadline:
		fault.Fixed = []int{worst}
	case a.Deadline.Set && n.at(a.Deadline.Time) == deadline:
		fault.Deadlines = []int{worst}
	default:
		fault.ProblemDeadline = true
	}
	if work := n.Calendar.Work(n.deadline(worst), t.end[worst]); fault.Fixed == nil && work > 0 {
		fault.Excess = work
	}
	if first := fault.Activities[0]; n.Base.Activities[first].Release > 0 {
		fault.Releases = []int{first}
	}
	return fault
}
