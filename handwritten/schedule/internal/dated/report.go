package dated

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/handover"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// report finishes a feasible plan and measures its floats.
func (n *network) report(outcome solver.Result, t *times) Result {
	n = n.with(n.resourceOrders(t))
	finishes := n.finishes(t)
	late := n.backward(t, finishes)
	t = n.postpone(t, late, finishes)
	n.stretchSpans(t)

	count := len(t.start)
	r := Result{
		Result: outcome, Ends: make([]model.Time, count), Durations: make([]int64, count),
		TotalFloat: make([]int64, count), FreeFloat: make([]int64, count), Critical: make([]bool, count),
	}
	r.Plan, r.Makespan = model.Plan{Starts: make([]model.Time, count), Modes: t.mode}, 0
	for i, mode := range t.mode {
		timing, c := n.timing(i), n.calendarOf(i, mode)
		start, end := n.shownDates(i, t)
		r.Plan.Starts[i], r.Ends[i], r.Durations[i] = int64(start-n.Start), int64(end-n.Start), c.Work(start, end)
		r.Makespan = max(r.Makespan, n.Calendar.Index(end))
		if timing.ActualEnd.Set || timing.SpansLinks {
			continue
		}
		start = t.start[i]
		if timing.Mandatory && !timing.begun() && n.Rules == MSProject {
			start = max(start, n.earliest(i, mode, t, anytime).start) // The links that its date overrides make it late.
		}
		r.TotalFloat[i] = c.Work(start, late.start[i])
		r.FreeFloat[i] = max(min(r.TotalFloat[i], c.Work(t.start[i], n.freeStart(i, t, finishes[i]))), 0)
		r.Critical[i] = r.TotalFloat[i] <= 0
	}
	r.LowerBound = min(r.LowerBound, r.Makespan)
	if r.CriticalPath = n.longestPath(t, &r); n.Rules == Plain {
		n.markDrivers(t, &r)
	}
	return r
}

// shownDates are the activity's own, where t only has what remains of it.
func (n *network) shownDates(i int, t *times) (start, end calendar.Time) {
	timing := n.timing(i)
	start, end = t.start[i], t.end[i]
	if timing.ActualEnd.Set {
		end = n.at(timing.ActualEnd.Time)
		start = n.calendarOf(i, t.mode[i]).Add(end, -n.Base.Activities[i].Modes[t.mode[i]].Duration)
	}
	if timing.ActualStart.Set {
		start = n.at(timing.ActualStart.Time)
	}
	return start, max(start, end)
}

// finishes returns the date that each activity's float counts to.
func (n *network) finishes(t *times) []calendar.Time {
	finishes := slices.Repeat([]calendar.Time{t.finish()}, len(t.end))
	if n.Rules != Primavera {
		// A project may not slip past its due date, or further past it.
		for _, project := range n.Base.Projects {
			limit := n.at(project.Due)
			for _, i := range project.Activities {
				limit = max(limit, t.end[i])
			}
			for _, i := range project.Activities {
				finishes[i] = min(finishes[i], limit)
			}
		}
		return finishes
	}
	ends := map[string]calendar.Time{}
	for i, end := range t.end {
		if last, known := ends[n.timing(i).Project]; !known || end > last {
			ends[n.timing(i).Project] = end
		}
	}
	for i := range finishes {
		finishes[i] = ends[n.timing(i).Project]
	}
	for _, project := range n.Base.Projects {
		for _, i := range project.Activities {
			finishes[i] = n.at(project.Due)
		}
	}
	return finishes
}

// freeStart returns the latest start that moves no other activity.
func (n *network) freeStart(i int, t *times, finish calendar.Time) calendar.Time {
	start := n.startBefore(i, t.mode[i], finish)
	for _, k := range n.out[i] {
		start = min(start, n.allowed(&n.arcs[k], t, t.mode[i]))
	}
	return start
}

// postpone moves the activities that are to be as late as possible. Primavera
// uses up their free float, and the others their total float.
func (n *network) postpone(t, late *times, finishes []calendar.Time) *times {
	var floors []calendar.Time
	for _, group := range slices.Backward(n.groups) {
		for _, i := range group {
			if timing := n.timing(i); !timing.AsLateAsPossible || timing.overrides() {
				continue
			}
			if floors == nil {
				floors, t = slices.Clone(t.start), t.clone()
			}
			latest := late.start[i]
			if n.Rules == Primavera {
				latest = min(n.freeStart(i, t, finishes[i]), n.startBefore(i, t.mode[i], n.deadline(i)))
			}
			floors[i] = max(floors[i], latest)
			t.start[i], t.end[i] = n.fit(i, t.mode[i], window{start: floors[i], end: anytime})
		}
	}
	if floors == nil {
		return t
	}
	moved, _ := n.forward(t.mode, floors)
	return moved
}

func (t *times) clone() *times {
	return &times{slices.Clone(t.start), slices.Clone(t.end), slices.Clone(t.mode), slices.Clone(t.driver)}
}

// stretchSpans dates the activities that last from their predecessors to their successors.
func (n *network) stretchSpans(t *times) {
	spans := map[int]calendar.Span{}
	widen := func(i int, end bool, at calendar.Time) {
		span, known := spans[i]
		if !known {
			span = calendar.Span{From: never, To: anytime}
		}
		if end {
			span.To = max(span.To, at)
		} else {
			span.From = min(span.From, at)
		}
		spans[i] = span
	}
	shown := func(i int, end bool) calendar.Time {
		from, to := n.shownDates(i, t)
		if end {
			return to
		}
		return from
	}
	for k, link := range n.Base.Links {
		switch from, to := n.timing(link.From).SpansLinks, n.timing(link.To).SpansLinks; {
		case to && !from:
			widen(link.To, link.Type.ToEnd(), n.lagCalendar(k).Add(shown(link.From, link.Type.FromEnd()), link.Lag))
		case from && !to:
			widen(link.From, link.Type.FromEnd(), n.lagCalendar(k).Add(shown(link.To, link.Type.ToEnd()), -link.Lag))
		}
	}
	for i, span := range spans {
		c := n.calendarOf(i, t.mode[i])
		if span.From != never {
			t.start[i] = c.StartAt(c.Index(span.From))
			t.end[i] = c.Add(t.start[i], n.remaining(i, t.mode[i]))
		}
		if span.To != anytime {
			t.end[i] = max(t.start[i], c.FinishAt(c.Index(span.To)))
		}
	}
}

// longestPath walks back from the last activity along the arcs that leave no gap.
func (n *network) longestPath(t *times, r *Result) []int {
	last := -1
	for _, group := range n.groups {
		for _, i := range group {
			if !n.timing(i).SpansLinks && (last < 0 || r.Ends[i] >= r.Ends[last]) {
				last = i
			}
		}
	}
	var path []int
	seen := make([]bool, len(t.start))
	for i := last; i >= 0; {
		seen[i], path = true, append(path, i)
		drivers := n.drivers(i, t, r, seen)
		if i = -1; len(drivers) > 0 {
			i = drivers[0]
		}
	}
	slices.Reverse(path)
	return path
}

// drivers returns the predecessors that leave an activity no gap and, of those not seen, have the least float.
func (n *network) drivers(i int, t *times, r *Result, seen []bool) (drivers []int) {
	c := n.calendarOf(i, t.mode[i])
	for _, k := range n.in[i] {
		a := &n.arcs[k]
		if seen != nil && seen[a.from] || n.timing(a.from).ActualEnd.Set {
			continue
		}
		switch start, _ := n.demanded(a, t.mode[i], t); {
		case c.Work(start+calendar.Time(n.timing(i).Delay), t.start[i]) > 0:
		case len(drivers) == 0 || r.TotalFloat[a.from] < r.TotalFloat[drivers[0]]:
			drivers = append(drivers[:0], a.from)
		case r.TotalFloat[a.from] == r.TotalFloat[drivers[0]]:
			drivers = append(drivers, a.from)
		}
	}
	return drivers
}

// markDrivers makes critical what drives the end. That may still have float, up to a pause in a successor's calendar.
func (n *network) markDrivers(t *times, r *Result) {
	open, seen := slices.Clone(r.CriticalPath), make([]bool, len(t.start))
	for i, end := range r.Ends {
		if r.Critical[i] && end == r.Ends[r.CriticalPath[len(r.CriticalPath)-1]] {
			open = append(open, i)
		}
	}
	for next := 0; next < len(open); next++ {
		if i := open[next]; !seen[i] {
			seen[i], r.Critical[i] = true, !n.timing(i).ActualEnd.Set
			open = append(open, n.drivers(i, t, r, nil)...)
		}
	}
}

// resourceOrders returns arcs that hand each resource on from activity to activity.
func (n *network) resourceOrders(t *times) (arcs []arc) {
	count := len(t.mode)
	p := &model.Problem{Resources: n.Base.Resources, Activities: make([]model.Activity, count)}
	plan, ends := model.Plan{Starts: make([]model.Time, count), Modes: make([]int, count)}, make([]model.Time, count)
	modes := make([]model.Mode, count)
	for i, mode := range t.mode {
		modes[i].Demands, p.Activities[i].Modes = n.holds(i, mode), modes[i:i+1]
		plan.Starts[i], ends[i] = model.Time(t.start[i]), model.Time(t.end[i])
	}
	for _, a := range n.arcs {
		if !a.reversed && !n.timing(a.to).overrides() {
			p.Links = append(p.Links, n.Base.Links[a.link])
		}
	}
	for _, link := range handover.Links(p, plan, ends) {
		arcs = append(arcs, arc{from: link.From, to: link.To, fromEnd: true, calendar: n.Calendar, link: -1})
	}
	return arcs
}

// holds returns the demands of work that is still to be done.
func (n *network) holds(i, mode int) []model.Demand {
	if n.remaining(i, mode) == 0 || n.timing(i).SpansLinks {
		return nil
	}
	return n.Base.Activities[i].Modes[mode].Demands
}
