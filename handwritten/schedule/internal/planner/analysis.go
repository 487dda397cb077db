package planner

import (
	"maps"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// criticalPathMethod is the method of a plan that needed no search.
const criticalPathMethod = "Critical Path Method (CPM)"

// Blank returns the analysis of a request about which nothing is known yet.
func Blank(name string) gen.Analysis {
	return gen.Analysis{ScheduleName: name, Method: criticalPathMethod, HybridPlannerUsed: true}
}

// addMeasures records what follows from a plan's times and rows.
func (r *run) addMeasures(n *request.Network, t *timetable, table *table) {
	a, clock := &r.analysis, r.clock
	a.Makespan, a.Phases = clock.Length(t.Makespan, false), table.phases
	if whole := &table.whole; whole.filled {
		if a.StartDate, a.EndDate = clock.Date(whole.start), clock.Date(whole.end); whole.begun > 0 {
			a.PercentComplete = new(whole.percent())
		}
	}
	if r.project.Priced {
		a.Cost = new(request.Round(table.whole.cost, 6))
	}
	if slices.ContainsFunc(n.Problem.Resources, func(r model.Resource) bool { return r.Setups != nil }) {
		a.SetupTime = new(clock.Length(t.SetupTime, false))
	}
	if slices.Contains(n.Problem.Objective, model.PeakLoad) {
		a.PeakLoad = new(r.project.Amount(t.PeakLoad))
	}
	a.Utilization = make(map[string]float64, len(r.project.ResourceNames))
	for k, name := range r.project.ResourceNames {
		source := r.project.Source.Domain.Resources[name]
		available := request.PeakCapacity(source)
		if !n.Problem.Resources[k].Budget {
			steps, _ := clock.Capacities(source) // it has been read
			available = clock.Available(name, steps, min(0, table.whole.start), t.Finish)
		}
		if a.Utilization[name] = 0; available > 0 {
			a.Utilization[name] = request.Round(table.work[name]/available, 4)
		}
	}
	r.addDueDates(n, t, table)
}

// addDueDates records how each project, and each activity that has a due date, ends.
func (r *run) addDueDates(n *request.Network, t *timetable, table *table) {
	a, clock, spans := &r.analysis, r.clock, map[string]model.Segment{}
	var lateness float64
	weigh := func(due model.Limit, end float64, weight int64) float64 {
		late := max(0, request.Difference(end, clock.Units(due.Time)))
		lateness += late * r.project.Weight(weight)
		a.WeightedLateness = new(request.Round(lateness, 9))
		return late
	}
	for i := range n.Leaves {
		if name := n.Step(i).Project; name != "" {
			span, known := spans[name]
			if !known {
				span = model.Segment{Start: t.Starts[i], End: t.Ends[i]}
			}
			spans[name] = model.Segment{Start: min(span.Start, t.Starts[i]), End: max(span.End, t.Ends[i])}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spans)) {
		if a.Projects == nil {
			a.Projects = make(map[string]gen.ProjectOutcome, len(spans))
		}
		outcome := gen.ProjectOutcome{Start: clock.Units(spans[name].Start), Finish: clock.Units(spans[name].End), FinishDate: clock.Date(spans[name].End)}
		if group := r.project.Groups[name]; group != nil && group.Due.Set {
			outcome.Due, outcome.Lateness = new(clock.Units(group.Due.Time)), weigh(group.Due, outcome.Finish, group.Weight)
		}
		a.Projects[name] = outcome
	}
	for i := range n.Steps {
		if w, e := n.Steps[i].Work, &table.extents[i]; w.Due.Set && e.filled {
			if late := weigh(w.Due, clock.Units(e.end), w.Weight); late > 0 {
				a.MissedDueDates = append(a.MissedDueDates, gen.MissedDeadline{ID: &w.Source.ID, Deadline: clock.Units(w.Due.Time), End: clock.Units(e.end), LateBy: late})
			}
		}
	}
}
