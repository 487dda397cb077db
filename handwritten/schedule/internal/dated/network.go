package dated

import (
	"cmp"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// Bounds that bind nothing.
const (
	never   = calendar.Time(math.MaxInt64 / 4)
	anytime = -never
)

// arc keeps one end of an activity from coming too soon after one end of another.
type arc struct {
	from, to       int
	fromEnd, toEnd bool
	// reversed marks a maximum lag, read backwards.
	reversed bool
	lag      int64
	calendar *calendar.Calendar
	// link is its index in the problem, or -1 for an order on a resource.
	link int
}

// network is a problem's activities and arcs, ready for passes in either direction.
type network struct {
	*Problem
	arcs    []arc
	in, out [][]int32
	// groups holds the strongly connected components, predecessors first.
	groups [][]int
	group  []int32
	// grain divides every duration and lag.
	grain int64
}

// times says when each activity's work, or what remains of it, is done.
type times struct {
	start, end []calendar.Time
	// mode is nil if the times are lower bounds over all modes.
	mode []int
	// driver is the arc that set each start, or -1.
	driver []int32
}

func newTimes(count int, modes []int) *times {
	return &times{
		start: slices.Repeat([]calendar.Time{anytime}, count), end: slices.Repeat([]calendar.Time{anytime}, count),
		mode: modes, driver: slices.Repeat([]int32{-1}, count),
	}
}

func (t *times) finish() calendar.Time {
	finish := anytime
	for _, end := range t.end {
		finish = max(finish, end)
	}
	return finish
}

func newNetwork(p *Problem) *network {
	n := &network{Problem: p, arcs: make([]arc, 0, len(p.Base.Links))}
	for _, a := range p.Base.Activities {
		for _, mode := range a.Modes {
			n.grain = gcd(n.grain, mode.Duration)
		}
	}
	for k, link := range p.Base.Links {
		if p.timing(link.From).SpansLinks || p.timing(link.To).SpansLinks {
			continue
		}
		a := n.arcOf(k)
		n.grain = gcd(gcd(n.grain, link.Lag), link.MaxLag.Time)
		n.arcs = append(n.arcs, a)
		if link.MaxLag.Set {
			n.arcs = append(n.arcs, arc{a.to, a.from, a.toEnd, a.fromEnd, true, -link.MaxLag.Time, a.calendar, k})
		}
	}
	n.grain = max(n.grain, 1)
	n.index()
	return n
}

func (n *network) arcOf(k int) arc {
	link := n.Base.Links[k]
	a := arc{link.From, link.To, link.Type.FromEnd(), link.Type.ToEnd(), false, link.Lag, n.lagCalendar(k), k}
	if from := n.timing(a.from); n.followsRemainingWork(from) && a.lag > 0 {
		if actual := from.actual(a.fromEnd); actual.Set {
			a.lag = max(a.lag-max(a.calendar.Work(n.at(actual.Time), n.at(from.Resume.Time)), 0), 0)
		}
	}
	return a
}

// with returns the network with more arcs.
func (n *network) with(arcs []arc) *network {
	if len(arcs) == 0 {
		return n
	}
	wider := &network{Problem: n.Problem, arcs: slices.Concat(n.arcs, arcs), grain: n.grain}
	wider.index()
	return wider
}

func (n *network) index() {
	count := len(n.Base.Activities)
	n.in, n.out = make([][]int32, count), make([][]int32, count)
	plain := make([]stn.Arc, len(n.arcs))
	for k, a := range n.arcs {
		n.in[a.to], n.out[a.from] = append(n.in[a.to], int32(k)), append(n.out[a.from], int32(k))
		plain[k] = stn.Arc{From: a.from, To: a.to}
	}
	graph := stn.New(count, plain)
	n.group = graph.Components()
	order := make([]int, count)
	first := 0
	for at, i := range graph.Order() {
		if order[at] = int(i); n.group[i] != n.group[order[first]] {
			n.groups, first = append(n.groups, order[first:at]), at
		}
	}
	if count > 0 {
		n.groups = append(n.groups, order[first:])
	}
}

func (n *network) followsRemainingWork(t *Timing) bool { return n.Rules == Primavera && t.Resume.Set }

func (t *Timing) actual(end bool) model.Limit {
	if end {
		return t.ActualEnd
	}
	return t.ActualStart
}

// remaining returns the seconds that are still to be scheduled.
func (n *network) remaining(i, mode int) int64 {
	switch timing := n.timing(i); {
	case timing.ActualEnd.Set:
		return 0
	case timing.ActualStart.Set && timing.Remaining.Set:
		return timing.Remaining.Time
	}
	return n.Base.Activities[i].Modes[mode].Duration
}

// bound returns the earliest time that an arc allows its target in a mode, given the times of its source.
func (n *network) bound(a *arc, mode int, t *times) calendar.Time {
	from := t.start[a.from]
	if a.fromEnd {
		from = t.end[a.from]
	}
	if from == anytime {
		return anytime
	}
	if timing := n.timing(a.from); timing.actual(a.fromEnd).Set && a.link >= 0 && !n.followsRemainingWork(timing) {
		from = n.at(timing.actual(a.fromEnd).Time)
	}
	switch {
	case a.reversed, a.toEnd && a.lag != 0 && n.Rules != MSProject:
		return a.calendar.FinishAt(a.calendar.Index(from) + a.lag)
	case a.toEnd && n.Rules != MSProject:
		// A finish on Friday evening is not before a start on Monday morning, if neither works in between.
		source, target := n.calendarOf(a.from, t.modeOf(a.from)), n.calendarOf(a.to, mode)
		return max(source.FinishAt(source.Index(from)), target.FinishAt(target.Index(from)))
	}
	return a.calendar.Add(from, a.lag)
}

func (t *times) modeOf(i int) int {
	if t.mode == nil {
		return 0
	}
	return t.mode[i]
}

// window is what an activity must respect: the earliest start and the earliest end.
type window struct {
	start, end calendar.Time
	driver     int32
}

// startFor returns the earliest start from which the work ends no sooner than end. If
// end falls in a pause, the work ends a step after that pause.
func (n *network) startFor(i, mode int, end calendar.Time, step int64) calendar.Time {
	c, work := n.calendarOf(i, mode), n.remaining(i, mode)
	if work == 0 {
		return end
	}
	index := c.Index(end)
	if step > 0 && c.FinishAt(index) < end {
		index += min(step, work)
	}
	return c.StartAt(index - work)
}

// demanded returns the earliest start that an arc allows its target in a mode, and the earliest end.
func (n *network) demanded(a *arc, mode int, t *times) (start, end calendar.Time) {
	bound := n.bound(a, mode, t)
	if !a.toEnd || bound == anytime {
		return bound, anytime
	}
	switch {
	case a.reversed:
		// A maximum lag may leave only part of a day open.
		return n.startFor(a.to, mode, bound, gcd(n.grain, calendar.Hour)), anytime
	case n.Rules == Plain:
		return n.startFor(a.to, mode, bound, n.grain), anytime
	}
	return n.startFor(a.to, mode, bound, 0), bound
}

// earliest returns what an activity's release and links allow it, from floor on.
func (n *network) earliest(i, mode int, t *times, floor calendar.Time) window {
	w := window{start: n.release(i, mode), end: anytime, driver: -1}
	for _, k := range n.in[i] {
		start, end := n.demanded(&n.arcs[k], mode, t)
		if start > w.start || start == w.start && w.driver < 0 && start != anytime {
			w.start, w.driver = start, k
		}
		w.end = max(w.end, end)
	}
	if w.start == anytime {
		w.start = n.calendarOf(i, mode).StartAt(0)
	}
	if delay := n.timing(i).Delay; delay > 0 {
		c := n.calendarOf(i, mode)
		w.start = c.StartAt(c.Index(w.start)) + calendar.Time(delay)
	}
	if floor > w.start {
		w.start, w.driver = floor, -1
	}
	return w
}

func (n *network) release(i, mode int) calendar.Time {
	a, timing, c := &n.Base.Activities[i], n.timing(i), n.calendarOf(i, mode)
	release := n.at(a.Release)
	switch {
	case a.Fixed.Set:
		release = max(release, n.at(a.Fixed.Time))
	case timing.begun():
		return n.resumption(timing)
	case n.Rules == MSProject && a.Release == 0 && (timing.StartAfter.Set || timing.FinishAfter.Set || slices.ContainsFunc(n.in[i], n.isLink)):
		release = anytime
	case a.Release == 0 && c.IsContinuous() && n.Start == n.Start.Midnight():
		// Elapsed time begins with the project's first working day, not in the night before.
		first := n.Calendar.StartAt(0)
		release += first - first.Midnight()
	case n.remaining(i, mode) == 0:
		// A milestone waits for work to start, unless it was given a time of day.
		if index := c.Index(release); a.Release == 0 || release == release.Midnight() && c.FinishAt(index) != release {
			release = c.StartAt(index)
		}
	}
	if after := timing.StartAfter; after.Set {
		release = max(release, n.at(after.Time))
	}
	if after := timing.FinishAfter; after.Set {
		release = max(release, n.startFor(i, mode, n.at(after.Time), 0))
	}
	return release
}

func (n *network) isLink(k int32) bool { return n.arcs[k].link >= 0 && !n.arcs[k].reversed }

// resumption returns when the rest of begun work can go on.
func (n *network) resumption(timing *Timing) calendar.Time {
	from := cmp.Or(timing.ActualEnd, timing.ActualStart).Time
	if timing.Resume.Set && (timing.Remaining.Set || timing.ActualEnd.Set) {
		from = max(from, timing.Resume.Time)
	}
	return n.at(from)
}

// fit returns the first times inside a window, resources aside.
func (n *network) fit(i, mode int, w window) (start, end calendar.Time) {
	timing, c, work := n.timing(i), n.calendarOf(i, mode), n.remaining(i, mode)
	switch {
	case timing.begun() && timing.pinned():
		w = window{start: n.resumption(timing), end: anytime}
	case timing.FixedStart.Set:
		start = n.at(timing.FixedStart.Time)
		if timing.FixedEnd.Set {
			return start, max(start, n.at(timing.FixedEnd.Time))
		}
		return start, c.Add(start, work)
	case timing.Mandatory && !timing.begun():
		if latest := n.latestStart(i, mode, timing); latest < w.start {
			w = window{start: latest, end: anytime}
		}
	}
	if work == 0 {
		if timing.StartMilestone && !timing.begun() {
			w.start = c.StartAt(c.Index(w.start))
		}
		return w.start, w.start
	}
	index := c.Index(w.start)
	start, end = c.StartAt(index), c.FinishAt(index+work)
	if n.Rules == MSProject {
		end = max(end, w.end)
	}
	return start, end
}

// latestStart returns the last start that an activity's StartBy and FinishBy allow.
func (n *network) latestStart(i, mode int, timing *Timing) calendar.Time {
	latest := never
	if timing.StartBy.Set && !timing.begun() {
		latest = n.at(timing.StartBy.Time)
	}
	if timing.FinishBy.Set {
		latest = min(latest, n.calendarOf(i, mode).Add(n.at(timing.FinishBy.Time), -n.remaining(i, mode)))
	}
	return latest
}

// deadline returns the latest end that the problem allows an activity.
func (n *network) deadline(i int) calendar.Time {
	deadline := never
	for _, limit := range [...]model.Limit{n.Base.Activities[i].Deadline, n.Base.Deadline} {
		if limit.Set {
			deadline = min(deadline, n.at(limit.Time))
		}
	}
	return deadline
}

// overrun returns by how much work an activity misses its deadline or its fixed start.
func (n *network) overrun(i int, t *times) int64 {
	a, c := &n.Base.Activities[i], n.calendarOf(i, t.modeOf(i))
	var late int64
	if n.timing(i).ActualEnd.Set {
		return 0
	}
	if deadline := n.deadline(i); t.end[i] > deadline {
		late = max(c.Work(deadline, t.end[i]), 1)
	}
	if a.Fixed.Set {
		late = max(late, c.Work(n.at(a.Fixed.Time), t.start[i]))
	}
	return late
}

func (n *network) withinHorizon(t *times) error {
	for i := range t.start {
		c := n.calendarOf(i, t.modeOf(i))
		if err := cmp.Or(c.Check(t.end[i]), c.Check(t.start[i])); err != nil {
			return err
		}
	}
	if len(t.end) == 0 {
		return nil
	}
	return n.Calendar.Check(t.finish())
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
