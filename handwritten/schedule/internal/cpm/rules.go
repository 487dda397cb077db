package cpm

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// task is an activity as it is done in one mode.
type task struct {
	activity int
	timing   *model.Timing
	hours    model.Hours
	// work is what is still to be scheduled.
	work Time
	// stretches is set if it may take longer than that, so that what binds its end need not hold its start back.
	stretches bool
}

func (n *Network) task(i, mode int) task {
	return task{activity: i, timing: n.TimingOf(i), hours: n.hours(i, mode), work: n.Remaining(i, mode)}
}

// FromActual reports whether an arc counts from an actual date of its source, and not from the work that remains.
func (n *Network) FromActual(a *Arc) bool {
	timing := n.Activities[a.From].Timing
	return timing != nil && timing.Actual(a.FromEnd).Set && a.link >= 0 && !n.followsRemainingWork(timing)
}

// Bound returns the earliest time that an arc allows the start or end of its target
// in a mode, given the times of its source.
func (n *Network) Bound(a *Arc, mode int, t *Times) Time {
	return n.bound(a, n.hours(a.To, mode).Hours, t)
}

func (n *Network) bound(a *Arc, target calendar.Hours, t *Times) Time {
	from := t.Point(a.From, a.FromEnd)
	if from == anytime {
		return anytime
	}
	if n.FromActual(a) {
		from = n.TimingOf(a.From).Actual(a.FromEnd).Time
	}
	switch hours := n.HoursOf(a.Calendar); {
	case n.Calendar == nil:
		return from + a.Lag
	case a.Reversed, a.ToEnd && a.Lag != 0 && n.Rules != model.MSProject:
		return hours.Prev(hours.Add(from, a.Lag))
	case a.ToEnd && n.Rules != model.MSProject:
		// A finish on Friday evening is not before a start on Monday morning, if neither works in between.
		if t.modes == nil && n.HasOpenHours(a.From) {
			return target.Prev(from)
		}
		return max(n.hours(a.From, t.mode(a.From)).Prev(from), target.Prev(from))
	default:
		return hours.Add(from, a.Lag)
	}
}

// HasOpenHours reports whether an activity's hours depend on its mode or crew.
func (n *Network) HasOpenHours(i int) bool {
	modes := n.Activities[i].Modes
	return n.Calendar != nil && slices.ContainsFunc(modes, func(m model.Mode) bool { return m.Calendar != modes[0].Calendar || len(m.Needs) > 0 })
}

// window is what an activity must respect: the earliest start and the earliest end.
type window struct {
	start, end Time
	driver     int32
}

// startFor returns the earliest start from which the work ends no sooner than end. If
// end falls in a pause, the work ends a step after that pause.
func (k *task) startFor(end, step Time) Time {
	if k.work == 0 {
		return end
	}
	if step > 0 && k.hours.Prev(end) < end {
		return k.hours.Next(k.hours.Add(end, min(step, k.work)-k.work))
	}
	return k.hours.Add(end, -k.work)
}

// roundedStart is [task.startFor], unless the release already lets the work end after the pause. The step
// follows from all of a plan's durations, so it must not move a start that was stated, as an export's are.
func (n *Network) roundedStart(k *task, end, step Time) Time {
	start := k.startFor(end, step)
	if k.work > 0 && k.hours.Prev(end) < end {
		if release := n.release(k); release > k.hours.Add(end, -k.work) && k.hours.Add(release, k.work) >= end {
			return min(start, release)
		}
	}
	return start
}

// demanded returns the earliest start that an arc allows its target, and the earliest end.
func (n *Network) demanded(a *Arc, k *task, t *Times) (start, end Time) {
	switch bound := n.bound(a, k.hours.Hours, t); {
	case a.ToEnd && k.stretches:
		return anytime, anytime
	case !a.ToEnd || bound == anytime:
		return bound, anytime
	case a.Reversed:
		// A maximum lag may leave only part of a day open.
		return n.roundedStart(k, bound, model.GCD(n.grain, calendar.Hour)), anytime
	case n.Rules == model.Plain:
		return n.roundedStart(k, bound, n.grain), anytime
	default:
		return k.startFor(bound, 0), bound
	}
}

// earliest returns what an activity's release and links allow it, from floor on.
func (n *Network) earliest(k *task, t *Times, floor Time) window {
	w := window{start: n.release(k), end: anytime, driver: -1}
	for _, arc := range n.in.At(k.activity) {
		start, end := n.demanded(&n.Arcs[arc], k, t)
		if start > w.start || start == w.start && w.driver < 0 && start != anytime {
			w.start, w.driver = start, arc
		}
		w.end = max(w.end, end)
	}
	if w.start == anytime {
		w.start = k.hours.Next(0)
	}
	if k.timing.Delay > 0 {
		w.start = k.hours.Next(w.start) + k.timing.Delay
	}
	if floor > w.start {
		w.start, w.driver = floor, -1
	}
	return w
}

// Release returns the earliest start that an activity's own dates allow it in a
// mode. It is not set where links alone decide, as they may under MS Project's rules.
func (n *Network) Release(i, mode int) model.Limit {
	k := n.task(i, mode)
	release := n.release(&k)
	return model.Limit{Time: release, Set: release != anytime}
}

func (n *Network) release(k *task) Time {
	a, timing := &n.Activities[k.activity], k.timing
	release := a.Release
	switch {
	case timing.Waits && timing.Begun():
		return max(release, resumption(timing))
	case timing.Begun():
		return resumption(timing)
	case n.Calendar == nil:
	case n.Rules == model.MSProject && release == 0 && (timing.StartAfter.Set || timing.FinishAfter.Set || slices.ContainsFunc(n.in.At(k.activity), n.isLink)):
		release = anytime
	case release == 0 && k.hours.IsContinuous() && n.timeOfDay(0) == 0:
		// Elapsed time begins with the project's first working day, not in the night before.
		release = n.timeOfDay(n.HoursOf(nil).Next(0))
	case k.work == 0 && !slices.ContainsFunc(a.Modes, func(m model.Mode) bool { return m.Duration > 0 }):
		// A milestone waits for work to start, unless it was given a time of day.
		// Its mode and crew have no say, so that its date is known before they are.
		hours := n.HoursOf(a.Modes[0].Calendar)
		if slices.ContainsFunc(a.Modes, func(m model.Mode) bool { return m.Calendar != a.Modes[0].Calendar }) {
			hours = n.HoursOf(nil)
		}
		if release == 0 || n.timeOfDay(release) == 0 && hours.Prev(release) != release {
			release = hours.Next(release)
		}
	}
	if timing.StartAfter.Set {
		release = max(release, timing.StartAfter.Time)
	}
	if timing.FinishAfter.Set && !k.stretches {
		release = max(release, k.startFor(timing.FinishAfter.Time, 0))
	}
	return release
}

func (n *Network) timeOfDay(point Time) Time {
	t := n.Calendar.Origin() + calendar.Time(point)
	return Time(t - t.Midnight())
}

func (n *Network) isLink(arc int32) bool { return n.Arcs[arc].link >= 0 && !n.Arcs[arc].Reversed }

// resumption returns when the rest of begun work can go on.
func resumption(timing *model.Timing) Time {
	from := cmp.Or(timing.ActualEnd, timing.ActualStart).Time
	if timing.Resume.Set && (timing.Remaining.Set || timing.ActualEnd.Set || timing.Waits) {
		from = max(from, timing.Resume.Time)
	}
	return from
}

// fit returns the first times inside a window, resources aside.
func (n *Network) fit(k *task, w window) (start, end Time) {
	timing := k.timing
	switch {
	case timing.Begun() && timing.Pinned():
		w = window{start: resumption(timing), end: anytime}
	case timing.FixedStart.Set:
		if start = timing.FixedStart.Time; timing.FixedEnd.Set {
			return start, max(start, timing.FixedEnd.Time)
		}
		return start, k.hours.Add(start, k.work)
	case timing.Mandatory && !timing.Begun():
		if latest := k.latestStart(); latest <= w.start {
			w = window{start: latest, end: anytime}
		}
	}
	if k.work == 0 {
		if timing.StartMilestone && !timing.Begun() {
			w.start = k.hours.Next(w.start)
		}
		return w.start, w.start
	}
	start = k.hours.Next(w.start)
	if end = k.hours.Add(start, k.work); n.Rules == model.MSProject {
		end = max(end, w.end)
	}
	return start, end
}

// LatestStart returns the last start that an activity's StartBy and FinishBy allow
// it in a mode, or [model.Forever].
func (n *Network) LatestStart(i, mode int) Time {
	k := n.task(i, mode)
	return k.latestStart()
}

func (k *task) latestStart() Time {
	latest := never
	if k.timing.StartBy.Set && !k.timing.Begun() {
		latest = k.timing.StartBy.Time
	}
	if k.timing.FinishBy.Set {
		latest = min(latest, k.startBefore(k.timing.FinishBy.Time))
	}
	return latest
}

// startBefore returns the latest start from which the work is done by end.
func (k *task) startBefore(end Time) Time {
	if end == never {
		return never
	}
	return k.hours.Add(end, -k.work)
}

// startBy returns the latest start that has no work of its hours between it and limit.
func (k *task) startBy(limit Time) Time {
	if limit != never && k.work > 0 {
		return k.hours.Next(limit)
	}
	return limit
}

// Deadline returns the latest end that the problem allows an activity, or [model.Forever].
func (n *Network) Deadline(i int) Time {
	deadline := never
	for _, limit := range [...]model.Limit{n.Activities[i].Deadline, n.Problem.Deadline} {
		if limit.Set {
			deadline = min(deadline, limit.Time)
		}
	}
	return deadline
}

// allowed returns the latest start that an arc leaves its source, given the times of its target.
func (n *Network) allowed(a *Arc, source *task, t *Times) Time {
	limit, target := t.Point(a.To, a.ToEnd), n.TimingOf(a.To)
	if limit == never || target.Begun() && target.Pinned() {
		return never
	}
	if !a.Reversed {
		limit -= target.Delay
	}
	if hours := n.HoursOf(a.Calendar); a.Lag != 0 || a.Reversed {
		limit = hours.Next(hours.Add(limit, -a.Lag))
	}
	switch {
	case a.FromEnd:
		return source.startBefore(limit)
	case source.timing.Begun() && !n.followsRemainingWork(source.timing):
		return never
	}
	return source.startBy(limit)
}

// latest returns the latest start that an activity's dates and successors allow, if it is to end by finish.
func (n *Network) latest(k *task, late *Times, finish Time) Time {
	own := k.startBy(k.latestStart())
	if k.timing.Mandatory && own != never && own <= k.startBy(n.release(k)) {
		return own // It must be on that date, whatever follows.
	}
	return min(own, n.unhindered(k, late, min(finish, n.Deadline(k.activity))))
}

// unhindered returns the latest start that lets an activity end by finish, and its successors keep their times.
func (n *Network) unhindered(k *task, t *Times, finish Time) Time {
	if n.neededAt != nil {
		finish = min(finish, n.neededAt[k.activity])
	}
	start := k.startBefore(finish)
	for _, arc := range n.out.At(k.activity) {
		start = min(start, n.allowed(&n.Arcs[arc], k, t))
	}
	return start
}

// lateEnd returns the end that goes with a late start. The other tools let a link
// bind a finish from inside the pause that follows it, which takes no float from the predecessor.
func (n *Network) lateEnd(k *task, start Time, early *Times) Time {
	end := k.hours.Add(start, k.hours.Work(early.Starts[k.activity], early.Ends[k.activity]))
	if n.Rules == model.Plain {
		return end
	}
	return max(end, min(n.earliest(k, early, anytime).end, k.hours.Next(end)))
}

// Immovable reports whether an activity keeps its earliest times whatever else is put off.
func (n *Network) Immovable(i int, early *Times) bool {
	timing := n.Activities[i].Timing
	switch {
	case timing == nil:
		return false
	case timing.Pinned() || timing.ActualEnd.Set:
		return true
	case timing.Begun():
		return !timing.Waits && !slices.ContainsFunc(n.in.At(i), func(arc int32) bool { return !n.TimingOf(n.Arcs[arc].From).ActualEnd.Set })
	}
	return timing.Mandatory && n.LatestStart(i, 0) <= early.Starts[i]
}

// Binds reports whether an arc is a maximum lag from a date of begun work that nothing
// can change, and so a latest time for its other activity. It returns that date.
func (n *Network) Binds(a *Arc, early *Times) (date Time, binds bool) {
	timing := n.TimingOf(a.To)
	if !a.Reversed || !timing.Begun() || n.Rules == model.Primavera || n.TimingOf(a.From).Overrides() || n.FromActual(a) {
		return 0, false
	}
	if actual := timing.Actual(a.ToEnd); actual.Set {
		return actual.Time, true
	}
	return early.Point(a.To, a.ToEnd), n.Immovable(a.To, early)
}

// Pinned returns the times of an immovable activity in a mode and with a crew.
func (n *Network) Pinned(i, mode int, crew []model.Assignment, early *Times) (start, end Time) {
	k := task{activity: i, timing: n.TimingOf(i), hours: n.Hours(&n.Activities[i].Modes[mode], crew), work: n.Remaining(i, mode)}
	return n.fit(&k, window{start: early.Starts[i], end: anytime})
}
