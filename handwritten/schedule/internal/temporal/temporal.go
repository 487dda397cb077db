// Package temporal puts a network's activities in time, with calendars or without,
// and works out what follows from the times: floats, overloads and risk.
package temporal

import (
	"context"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// Timetable is a network's times. Without a start date, points and spans are both plain ticks.
type Timetable = dated.Result

// Found reports whether a timetable has times.
func Found(t *Timetable) bool { return t.Status == solver.Feasible || t.Status == solver.Optimal }

// End returns the point at which a timetable's last activity ends, or 0.
func End(t *Timetable) (end model.Time) {
	for _, own := range t.Ends {
		end = max(end, own)
	}
	return end
}

// Engine reasons through a simple temporal network, and levels resources with the solver.
type Engine struct{}

// Solve returns the best times that the options allow it to find. They may lack
// floats until [Engine.AddFloats]. A network with a target is revised; see [revise].
func (Engine) Solve(ctx context.Context, n *network.Network, options *solver.Options) (Timetable, error) {
	if n.Base.Target.Set && !options.FirstPlan {
		return revise(ctx, n, *options)
	}
	return solve(ctx, n, options)
}

func solve(ctx context.Context, n *network.Network, options *solver.Options) (Timetable, error) {
	if clock := n.Project.Dated; clock != nil {
		return dated.Solve(ctx, &dated.Problem{
			Base: &n.Base, Start: clock.Start, Calendar: clock.Project, Rules: clock.Rules,
			Calendars: n.Calendars, LagCalendars: n.LagCalendars, Timing: n.Timing,
		}, options)
	}
	result, err := solver.Solve(ctx, &n.Base, options)
	t := Timetable{Result: result}
	if err != nil || !Found(&t) {
		return t, err
	}
	t.Ends, t.Durations = make([]model.Time, len(n.Leaves)), make([]int64, len(n.Leaves))
	for i, start := range t.Plan.Starts {
		t.Durations[i] = n.Base.Activities[i].Modes[t.Plan.Modes[i]].Duration
		t.Ends[i] = start + t.Durations[i]
	}
	return t, nil
}

// Earliest returns the times with resources and deadlines ignored, in the given
// modes or, with nil, in those that give a lower bound.
func (Engine) Earliest(ctx context.Context, n *network.Network, modes []int) (Timetable, error) {
	free := *n
	free.Base = model.Problem{Activities: slices.Clone(n.Base.Activities), Links: n.Base.Links}
	for i := range free.Base.Activities {
		free.Base.Activities[i].Deadline, free.Base.Activities[i].Previous = model.Limit{}, model.Limit{}
	}
	if n.Project.Dated == nil {
		return earliestTicks(&free.Base, modes), nil
	}
	if modes == nil {
		modes = ShortestModes(&n.Base)
	}
	free.Calendars = make([][]*calendar.Calendar, len(n.Calendars))
	for i, m := range modes {
		a := &free.Base.Activities[i]
		a.Modes, a.PreviousMode = []model.Mode{{Duration: a.Modes[m].Duration}}, 0
		if m < len(n.Calendars[i]) {
			free.Calendars[i] = n.Calendars[i][m : m+1]
		}
	}
	t, err := solve(ctx, &free, &solver.Options{Work: solver.QuickWork})
	t.Plan.Modes = modes
	return t, err
}

func earliestTicks(p *model.Problem, modes []int) (t Timetable) {
	times, fault := stn.Analyze(p, modes)
	if fault != nil {
		t.Status, t.Fault = solver.Infeasible, fault
		return t
	}
	if modes == nil {
		modes = ShortestModes(p)
	}
	t.Status, t.Plan, t.Ends, t.Makespan = solver.Feasible, model.Plan{Starts: times.Starts, Modes: modes}, times.Ends, times.Length
	return t
}

// ShortestModes picks each activity's shortest mode.
func ShortestModes(p *model.Problem) []int {
	modes := make([]int, len(p.Activities))
	for i := range p.Activities {
		for m, mode := range p.Activities[i].Modes {
			if mode.Duration < p.Activities[i].Modes[modes[i]].Duration {
				modes[i] = m
			}
		}
	}
	return modes
}

// linksBy lists the links that each activity is at one end of.
type linksBy struct{ first, links []int32 }

func groupLinks(activities int, links []model.Link, end func(model.Link) int) linksBy {
	g := linksBy{first: make([]int32, activities+2), links: make([]int32, len(links))}
	for _, link := range links {
		g.first[end(link)+2]++
	}
	for i := 2; i < len(g.first); i++ {
		g.first[i] += g.first[i-1]
	}
	for k, link := range links {
		g.links[g.first[end(link)+1]] = int32(k)
		g.first[end(link)+1]++
	}
	return g
}

func (g linksBy) at(activity int) []int32 { return g.links[g.first[activity]:g.first[activity+1]] }

func successor(link model.Link) int   { return link.To }
func predecessor(link model.Link) int { return link.From }
