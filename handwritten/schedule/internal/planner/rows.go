package planner

import (
	"cmp"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// extent is what a step or a summary takes from the activities within it.
type extent struct {
	start, end model.Time
	// settled is the last end that has happened, or that work under way will have.
	settled               model.Time
	totalFloat, freeFloat float64
	critical, filled      bool
	// rows, done and begun count the activities that have a row. earned is their durations, each times its percent_complete.
	rows, done, begun      int
	duration, earned, cost float64
}

// cover takes in an inner extent. Milestones without a row count only where there is nothing else.
func (e *extent) cover(inner extent) {
	switch {
	case !inner.filled || e.rows > 0 && inner.rows == 0:
		e.cost += inner.cost
	case !e.filled || e.rows == 0 && inner.rows > 0:
		inner.cost += e.cost
		*e = inner
	default:
		e.start, e.end, e.settled = min(e.start, inner.start), max(e.end, inner.end), max(e.settled, inner.settled)
		e.totalFloat, e.freeFloat, e.critical = min(e.totalFloat, inner.totalFloat), min(e.freeFloat, inner.freeFloat), e.critical || inner.critical
		e.rows, e.done, e.begun = e.rows+inner.rows, e.done+inner.done, e.begun+inner.begun
		e.duration, e.earned, e.cost = e.duration+inner.duration, e.earned+inner.earned, e.cost+inner.cost
	}
}

func (e *extent) percent() float64 {
	switch {
	case e.done == e.rows && e.rows > 0:
		return 100
	case e.duration == 0:
		return request.Round(100*float64(e.done)/float64(max(e.rows, 1)), 1)
	}
	return min(request.Round(e.earned/e.duration, 1), 99.9)
}

// addRows gives each step its row, and each summary its phase.
func (r *report) addRows(floats *cpm.Floats) {
	r.rows, r.rowOf, r.extents = make([]gen.Row, 0, r.Planned), make([]*gen.Row, len(r.Steps)), make([]extent, len(r.Steps))
	for _, setup := range r.Setups {
		r.setups[setup.Before] = append(r.setups[setup.Before], setup)
	}
	compounds := map[string]int{}
	for i := range r.Steps {
		step, e := &r.Steps[i], &r.extents[i]
		if k := step.Activity; k >= 0 {
			elapsed := step.Work.Elapsed()
			*e = extent{
				start: r.Starts[k], end: r.Ends[k], critical: floats.Critical[k], filled: true,
				totalFloat: r.clock.Length(floats.Total[k], elapsed), freeFloat: r.clock.Length(floats.Free[k], elapsed),
			}
		}
		a, parent := step.Work.Source, step.Work.Source.Parent
		if step.Parent >= 0 && r.rowOf[step.Parent] != nil {
			r.rowOf[i], parent = r.rowOf[step.Parent], new(r.rowOf[step.Parent].ID)
		}
		if step.Work.Hidden {
			continue
		}
		r.rows = append(r.rows, gen.Row{ID: a.ID, Name: nameOf(a), Parent: parent, Project: request.Optional(step.Project), Method: request.Optional(step.Method)})
		if r.rowOf[i] = &r.rows[len(r.rows)-1]; step.Activity >= 0 {
			r.addWork(r.rowOf[i], step.Activity, e)
		} else {
			compounds[a.ID], e.cost = i, codec.Or(a.Cost, 0)
		}
	}
	r.rollUp(compounds)
	for i := range r.Steps {
		if w, e := r.Steps[i].Work, &r.extents[i]; !w.Hidden {
			r.addExtent(r.rowOf[i], r.Steps[i].Activity < 0, e)
		} else if w.Phase && e.rows > 0 {
			r.analysis.Phases = append(r.analysis.Phases, gen.Phase{
				ID: w.Source.ID, Name: nameOf(w.Source), Parent: w.Source.Parent, Start: r.clock.Units(e.start), End: r.clock.Units(e.end),
				StartDate: r.date(e.start), EndDate: r.date(e.end), PercentComplete: e.percent(), Critical: e.critical, Cost: r.price(e.cost),
			})
		}
	}
}

func nameOf(a *gen.Activity) string { return cmp.Or(codec.Or(a.Name, ""), a.ID) }

// textIn returns the bytes of the ids and names in rows, which share them only until they are written.
func textIn(rows []gen.Row) (bytes int) {
	add := func(texts ...*string) {
		for _, text := range texts {
			bytes += len(codec.Or(text, ""))
		}
	}
	addNames := func(resources map[string]float64) {
		for name := range resources {
			bytes += len(name)
		}
	}
	for i := range rows {
		row := &rows[i]
		add(&row.ID, &row.Name, row.Parent, row.Project, row.Method, row.Action, row.Assigned)
		addNames(row.Resources)
		for _, a := range row.Assignments {
			add(&a.Resource, a.Skill)
		}
		for _, s := range row.Segments {
			addNames(s.Resources)
		}
		for _, s := range row.Setups {
			add(&s.Resource, &s.From, &s.To)
		}
	}
	return bytes
}

// rollUp gives each step, and then each summary, the extents of those within it, which are listed after it.
func (r *report) rollUp(compounds map[string]int) {
	for _, part := range [][2]int{{0, r.Planned}, {r.Planned, len(r.Steps)}} {
		for i := part[1] - 1; i >= part[0]; i-- {
			step, outer := &r.Steps[i], &r.whole
			if step.Parent >= 0 {
				outer = &r.extents[step.Parent]
			}
			// The steps done under a method that was given up still belong to their activity.
			if step.Progress != nil && (step.Parent < 0 || step.Parent >= r.Planned) {
				if whole, found := compounds[codec.Or(step.Progress.Row.Parent, "")]; found && whole < i {
					outer, r.rowOf[i].Parent = &r.extents[whole], step.Progress.Row.Parent
				}
			}
			outer.cover(r.extents[i])
		}
	}
}

func (r *report) addExtent(row *gen.Row, compound bool, e *extent) {
	row.Start, row.End, row.StartDate, row.EndDate = r.clock.Units(e.start), r.clock.Units(e.end), r.date(e.start), r.date(e.end)
	row.TotalFloat, row.FreeFloat, row.Critical, row.Cost = e.totalFloat, e.freeFloat, e.critical, r.price(e.cost)
	if compound {
		if row.Duration = request.Difference(row.End, row.Start); e.rows > 0 {
			row.Summary = new(true)
		}
		if e.begun > 0 {
			row.PercentComplete = new(e.percent())
		}
	}
	switch {
	case e.begun > 0 && e.done == e.rows:
		row.Status = new(gen.ProgressStatusDone)
	case e.begun > 0:
		row.Status = new(gen.ProgressStatusStarted)
	}
}

// sharedDates bounds the dates that rows share, since a plan may have as many as it has rows.
const sharedDates = 10_000

func (r *report) date(point model.Time) *string {
	date := r.dates[point]
	if date == nil {
		if date = r.clock.Date(point); date != nil && len(r.dates) < sharedDates {
			r.dates[point] = date
		}
	}
	return date
}

func (r *report) price(cost float64) *float64 {
	if !r.project.Priced {
		return nil
	}
	return new(request.Round(cost, 6))
}
