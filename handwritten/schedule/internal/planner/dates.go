package planner

import (
	"maps"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// against sets an extent's end against a date that it is to keep.
func (r *report) against(id *string, date model.Limit, e *extent) gen.MissedDeadline {
	due, end := r.clock.Units(date.Time), r.clock.Units(e.end)
	return gen.MissedDeadline{ID: id, Deadline: due, End: end, LateBy: request.Difference(end, due)}
}

// addDueDates records how each project, and each activity that has a due date, ends.
func (r *report) addDueDates() {
	a, projects := &r.analysis, map[string]extent{}
	var lateness float64
	weigh := func(miss gen.MissedDeadline, weight int64) float64 {
		lateness += max(0, miss.End-miss.Deadline) * r.project.Weight(weight)
		a.WeightedLateness = new(request.Round(lateness, 9))
		return max(0, miss.LateBy)
	}
	for i := range r.Leaves {
		if name := r.Step(i).Project; name != "" {
			span := projects[name]
			span.cover(extent{start: r.Starts[i], end: r.Ends[i], filled: true})
			projects[name] = span
		}
	}
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		if a.Projects == nil {
			a.Projects = map[string]gen.ProjectOutcome{}
		}
		span := projects[name]
		outcome := gen.ProjectOutcome{Start: r.clock.Units(span.start), Finish: r.clock.Units(span.end), FinishDate: r.clock.Date(span.end)}
		if group := r.project.Groups[name]; group != nil && group.Due.Set {
			miss := r.against(nil, group.Due, &span)
			outcome.Due, outcome.Lateness = &miss.Deadline, weigh(miss, group.Weight)
		}
		a.Projects[name] = outcome
	}
	for i := range r.Steps {
		if w, e := r.Steps[i].Work, &r.extents[i]; w.Due.Set && e.filled {
			if miss := r.against(&w.Source.ID, w.Due, e); weigh(miss, w.Weight) > 0 {
				a.MissedDueDates = append(a.MissedDueDates, miss)
			}
		}
	}
}

// addDeadlines records the margin to the deadlines, and those that a revised plan does not keep.
func (r *report) addDeadlines() {
	a, proved := &r.analysis, r.mustMiss || r.impossible && r.rank == nil && r.certain() && !r.Narrowed
	if r.project.Now.Set {
		a.Lateness = new(0.0)
	}
	check := func(id *string, deadline model.Limit, e *extent) {
		if !deadline.Set || !e.filled {
			return
		}
		miss := r.against(id, deadline, e)
		if left := 0 - miss.LateBy; (id == nil || e.done < e.rows) && (a.Margin == nil || left < *a.Margin) {
			a.Margin = &left
		}
		if miss.LateBy > 0 && r.project.Now.Set {
			a.MissedDeadlines, a.LatenessProved = append(a.MissedDeadlines, miss), &proved
			*a.Lateness, proved = max(*a.Lateness, miss.LateBy), proved || e.settled > deadline.Time
		}
	}
	check(nil, r.Problem.Deadline, &r.whole)
	for i := range r.Steps {
		check(&r.Steps[i].Work.Source.ID, r.Steps[i].Work.Deadline, &r.extents[i])
	}
}
