package dated

import (
	"context"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// isUniform reports whether the project's working time states the problem exactly.
func (n *network) isUniform() bool {
	revised := n.isRevision()
	for i, a := range n.Base.Activities {
		for mode := range a.Modes {
			if n.calendarOf(i, mode) != n.Calendar {
				return false
			}
		}
		if *n.timing(i) != noTiming && (!revised || !n.isJustBegun(i)) {
			return false
		}
	}
	for _, a := range n.arcs {
		if a.calendar != n.Calendar && (a.lag != 0 || a.reversed) {
			return false
		}
		if n.Rules == MSProject && (a.toEnd || a.lag < 0) {
			return false
		}
	}
	return true
}

func (n *network) isRevision() bool {
	return n.Base.Target.Set || slices.ContainsFunc(n.Base.Activities, func(a model.Activity) bool { return a.Previous.Set })
}

// isJustBegun reports whether an activity's timing is progress alone, for which a fixed
// start can stand. That needs a revision, which has cut the past's demands down to what fits.
func (n *network) isJustBegun(i int) bool {
	t := n.timing(i)
	progress := Timing{ActualStart: t.ActualStart, ActualEnd: t.ActualEnd, Remaining: t.Remaining, Resume: t.Resume}
	return n.Rules == Plain && *t == progress && t.ActualStart.Set && t.ActualStart.Time >= 0 && len(n.in[i]) == 0
}

func (n *network) solveUniform(ctx context.Context, options *solver.Options) (solver.Result, *times, error) {
	p := n.inWorkingTime()
	for i := range p.Activities {
		if a, began := &p.Activities[i], n.timing(i).ActualStart; began.Set {
			_, end := n.fit(i, 0, window{})
			a.Fixed = n.workingLimit(began)
			a.Modes = []model.Mode{{Duration: n.Calendar.Index(end) - a.Fixed.Time, Demands: a.Modes[0].Demands}}
		}
	}
	outcome, err := solver.Solve(ctx, p, n.inWorkingOptions(options))
	if err != nil || outcome.Status != solver.Feasible && outcome.Status != solver.Optimal {
		return outcome, nil, err
	}
	// The links decide on which side of a pause each milestone lies.
	floors := make([]calendar.Time, len(outcome.Plan.Starts))
	for i, start := range outcome.Plan.Starts {
		floors[i] = n.Calendar.FinishAt(start)
	}
	t, _ := n.forward(outcome.Plan.Modes, floors)
	return outcome, t, nil
}

func (n *network) working(point model.Time) model.Time { return n.Calendar.Index(n.at(point)) }

func (n *network) workingLimit(l model.Limit) model.Limit {
	if l.Set {
		l.Time = n.working(l.Time)
	}
	return l
}

// inWorkingTime returns the problem with its points counted on the project's calendar.
func (n *network) inWorkingTime() *model.Problem {
	p := *n.Base
	p.Activities, p.Projects = slices.Clone(p.Activities), slices.Clone(p.Projects)
	p.Deadline, p.Target = n.workingLimit(p.Deadline), n.workingLimit(p.Target)
	for i := range p.Activities {
		a := &p.Activities[i]
		a.Release = n.working(a.Release)
		a.Deadline, a.Fixed, a.Previous = n.workingLimit(a.Deadline), n.workingLimit(a.Fixed), n.workingLimit(a.Previous)
	}
	for g := range p.Projects {
		p.Projects[g].Due = n.working(p.Projects[g].Due)
	}
	return &p
}

func (n *network) inWorkingOptions(options *solver.Options) *solver.Options {
	converted := *options
	if warm := options.WarmStart; warm != nil {
		converted.WarmStart = &model.Plan{Starts: make([]model.Time, len(warm.Starts)), Modes: warm.Modes}
		for i, start := range warm.Starts {
			converted.WarmStart.Starts[i] = n.working(start)
		}
	}
	return &converted
}

// approximation states the problem in the project's working time by stretching
// what follows another calendar. The solver's plan for it orders the activities well.
func (n *network) approximation(early *times) *model.Problem {
	p := n.inWorkingTime()
	weeks := 2*(max(early.finish(), n.Start)-n.Start)/(7*calendar.Day) + 4
	until := n.Start + weeks*7*calendar.Day
	unit, revised := gcd(n.grain, calendar.Hour), n.isRevision()
	stretch := func(work int64, c *calendar.Calendar) int64 {
		if c == n.Calendar || work == 0 {
			return work
		}
		ratio := min(float64(n.Calendar.Index(until))/float64(max(c.Index(until), 1)), 100)
		return int64(math.Copysign(math.Ceil(math.Abs(float64(work))*ratio/float64(unit)), float64(work))) * unit
	}
	for i := range p.Activities {
		a := &p.Activities[i]
		a.Release, a.Modes = max(n.Calendar.Index(early.start[i]), 0), slices.Clone(a.Modes)
		for mode := range a.Modes {
			a.Modes[mode].Duration = stretch(n.remaining(i, mode), n.calendarOf(i, mode))
		}
		switch timing := n.timing(i); {
		case revised && timing.begun() && timing.pinned():
			// What remains of it holds its resources up to its end, not from its start.
			a.Release = max(n.Calendar.Index(early.end[i])-a.Modes[0].Duration, 0)
			a.Deadline, a.Fixed = model.Limit{}, model.At(a.Release)
		case timing.overrides():
			a.Deadline, a.Previous = model.Limit{}, model.At(a.Release)
		}
	}
	p.Links = nil
	for k, link := range n.Base.Links {
		if !n.timing(link.To).overrides() && !n.timing(link.From).pinned() {
			link.Lag, link.MaxLag.Time = stretch(link.Lag, n.lagCalendar(k)), stretch(link.MaxLag.Time, n.lagCalendar(k))
			p.Links = append(p.Links, link)
		}
	}
	return p
}
