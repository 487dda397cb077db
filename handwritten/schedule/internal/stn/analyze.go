package stn

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Times is a problem's timing with its resources ignored.
type Times struct {
	// Starts and Ends are the earliest of each activity.
	Starts, Ends []model.Time
	// Length is the latest of Ends: the length of the critical path.
	Length model.Time

	problem *model.Problem
	net     *Network
	// Point i is the start of activity i. Its end is offset[i] after point
	// end[i], which is a point of its own only if the duration is open.
	end    []int
	offset []model.Time
	owner  []int // the activity of each point past the starts
	link   []int // the link of each arc, or -1 for a duration
}

// Analyze returns the earliest times of a valid problem, or else the loop or the
// chain that leaves it without any. With modes nil, a duration may be anything
// between those of the activity's modes, so the times are lower bounds.
func Analyze(p *model.Problem, modes []int) (*Times, *model.Fault) {
	t := &Times{problem: p}
	t.build(modes)
	from := make([]int64, len(p.Activities)+len(t.owner))
	for i := range p.Activities {
		a := &p.Activities[i]
		if from[i] = a.Release; a.Fixed.Set {
			from[i] = max(a.Release, a.Fixed.Time)
		}
	}
	solution, cycle := t.net.Earliest(from)
	if cycle != nil {
		return nil, t.cycleFault(cycle)
	}
	t.Starts = solution.Times[:len(p.Activities):len(p.Activities)]
	t.Ends = make([]model.Time, len(p.Activities))
	for i := range t.Ends {
		t.Ends[i] = solution.Times[t.end[i]] + t.offset[i]
		t.Length = max(t.Length, t.Ends[i])
	}
	if fault := t.overrun(solution); fault != nil {
		return nil, fault
	}
	return t, nil
}

// Latest returns each activity's latest start and end such that all end by
// finish, and every deadline and fixed start holds.
func (t *Times) Latest(finish model.Time) (starts, ends []model.Time) {
	p := t.problem
	if p.Deadline.Set {
		finish = min(finish, p.Deadline.Time)
	}
	until := slices.Repeat([]int64{finish}, len(p.Activities)+len(t.owner))
	for i := range p.Activities {
		a := &p.Activities[i]
		if a.Deadline.Set {
			until[t.end[i]] = min(finish, a.Deadline.Time)
		}
		until[t.end[i]] -= t.offset[i]
		if a.Fixed.Set {
			until[i] = min(until[i], a.Fixed.Time)
		}
	}
	latest := t.net.Latest(until)
	ends = make([]model.Time, len(p.Activities))
	for i := range ends {
		ends[i] = latest[t.end[i]] + t.offset[i]
	}
	return latest[:len(ends):len(ends)], ends
}

func (t *Times) build(modes []int) {
	p, n := t.problem, len(t.problem.Activities)
	t.end, t.offset, t.link = make([]int, n), make([]model.Time, n), make([]int, 0, len(p.Links))
	arcs := make([]Arc, 0, len(p.Links))
	add := func(from, to int, distance int64, link int) {
		arcs, t.link = append(arcs, Arc{From: from, To: to, Min: distance}), append(t.link, link)
	}
	for i := range p.Activities {
		open := p.Activities[i].Modes
		if modes != nil {
			open = open[modes[i] : modes[i]+1]
		}
		shortest, longest := open[0].Duration, open[0].Duration
		for _, m := range open[1:] {
			shortest, longest = min(shortest, m.Duration), max(longest, m.Duration)
		}
		if shortest == longest {
			t.end[i], t.offset[i] = i, shortest
			continue
		}
		t.end[i], t.owner = n+len(t.owner), append(t.owner, i)
		add(i, t.end[i], shortest, -1)
		add(t.end[i], i, -longest, -1)
	}
	for k, l := range p.Links {
		from, to, shift := l.From, l.To, model.Time(0)
		if l.Type.FromEnd() {
			from, shift = t.end[l.From], t.offset[l.From]
		}
		if l.Type.ToEnd() {
			to, shift = t.end[l.To], shift-t.offset[l.To]
		}
		add(from, to, l.Lag+shift, k)
		if l.MaxLag.Set {
			add(to, from, -l.MaxLag.Time-shift, k)
		}
	}
	t.net = New(n+len(t.owner), arcs)
}

func (t *Times) activity(point int) int {
	if point < len(t.end) {
		return point
	}
	return t.owner[point-len(t.end)]
}

// trace lists the activities and links along a path from a point, each once.
func (t *Times) trace(kind model.FaultKind, from int, path []int) *model.Fault {
	fault := &model.Fault{Kind: kind, Activities: []int{t.activity(from)}, Minimal: true}
	seen, seenLink := map[int]bool{t.activity(from): true}, map[int]bool{-1: true}
	for _, k := range path {
		if i := t.activity(t.net.arcs[k].To); !seen[i] {
			seen[i], fault.Activities = true, append(fault.Activities, i)
		}
		if l := t.link[k]; !seenLink[l] {
			seenLink[l], fault.Links = true, append(fault.Links, l)
		}
	}
	return fault
}

func (t *Times) cycleFault(cycle []int) *model.Fault {
	arcs, first := t.net.arcs, 0
	var excess int64
	for at, k := range cycle {
		if excess += arcs[k].Min; arcs[k].From < arcs[cycle[first]].From {
			first = at
		}
	}
	fault := t.trace(model.FaultCycle, arcs[cycle[first]].From, slices.Concat(cycle[first:], cycle[:first]))
	fault.Excess = excess
	return fault
}

// overrun explains the limit that the earliest times miss by most, if any.
func (t *Times) overrun(s Solution) *model.Fault {
	p := t.problem
	var worst model.Fault
	var point int
	for i := range p.Activities {
		a := &p.Activities[i]
		if late := t.Starts[i] - a.Fixed.Time; a.Fixed.Set && late > worst.Excess {
			worst, point = model.Fault{Excess: late, Fixed: []int{i}}, i
		}
		if late := t.Ends[i] - a.Deadline.Time; a.Deadline.Set && late > worst.Excess {
			worst, point = model.Fault{Excess: late, Deadlines: []int{i}}, t.end[i]
		}
		if late := t.Ends[i] - p.Deadline.Time; p.Deadline.Set && late > worst.Excess {
			worst, point = model.Fault{Excess: late, ProblemDeadline: true}, t.end[i]
		}
	}
	if worst.Excess == 0 {
		return nil
	}
	var path []int
	for ; s.Driver[point] >= 0; point = t.net.arcs[s.Driver[point]].From {
		path = append(path, int(s.Driver[point]))
	}
	slices.Reverse(path)
	fault := t.trace(model.FaultDeadline, point, path)
	fault.Excess, fault.Fixed, fault.Deadlines, fault.ProblemDeadline = worst.Excess, worst.Fixed, worst.Deadlines, worst.ProblemDeadline
	first := t.activity(point)
	switch a := &p.Activities[first]; {
	case a.Fixed.Set && a.Fixed.Time > a.Release:
		if !slices.Contains(fault.Fixed, first) {
			fault.Fixed = append([]int{first}, fault.Fixed...)
		}
	case a.Release > 0:
		fault.Releases = []int{first}
	}
	return fault
}
