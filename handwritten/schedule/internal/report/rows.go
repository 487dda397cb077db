package report

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/temporal"
)

// extent is what a step takes from the activities within it.
type extent struct {
	start, end       int64
	totalFloat       float64
	freeFloat        float64
	critical, filled bool
	// rows, done and begun count the activities that have a row.
	rows, done, begun int
}

func (e *extent) cover(inner extent) {
	if !e.filled {
		*e = inner
		return
	}
	e.start, e.end = min(e.start, inner.start), max(e.end, inner.end)
	e.totalFloat, e.freeFloat, e.critical = min(e.totalFloat, inner.totalFloat), min(e.freeFloat, inner.freeFloat), e.critical || inner.critical
	e.rows, e.done, e.begun = e.rows+inner.rows, e.done+inner.done, e.begun+inner.begun
}

// Rows lists a plan in the order of the request, each activity before its steps.
func Rows(n *network.Network, t *temporal.Timetable) []gen.Row {
	extents, rows := measure(n, t), make([]gen.Row, 0, len(n.Steps))
	// shown is the id of the nearest step with a row that each step is, or is part of.
	shown := make([]*string, len(n.Steps))
	for i := range n.Steps {
		step, planned := &n.Steps[i], &n.Plan.Steps[i]
		if planned.Parent >= 0 {
			shown[i] = shown[planned.Parent]
		}
		if step.Work.Hidden {
			continue
		}
		a := step.Work.Source
		row := spanRow(n, extents[i])
		row.ID, row.Name, row.Parent = a.ID, cmp.Or(codec.Or(a.Name, ""), a.ID), cmp.Or(shown[i], a.Parent)
		if shown[i] = &a.ID; step.Project != "" {
			row.Project = &step.Project
		}
		if planned.Method != nil && planned.Method.Name != "" {
			row.Method = &planned.Method.Name
		}
		if step.Activity >= 0 {
			describe(&row, n, t, step)
		} else if row.Duration = Difference(row.End, row.Start); extents[i].rows > 0 {
			row.Summary = new(true)
		}
		rows = append(rows, row)
	}
	return rows
}

// measure returns the extent of every step. Milestones without a row count only where there is nothing else.
func measure(n *network.Network, t *temporal.Timetable) []extent {
	extents, adopted := make([]extent, len(n.Steps)), map[string][]int{}
	for activity, i := range n.Leaves {
		w, e := n.Steps[i].Work, &extents[i]
		*e = extent{
			start: t.Plan.Starts[activity], end: t.Ends[activity], critical: t.Critical[activity], filled: true,
			totalFloat: n.Project.Clock.Length(t.TotalFloat[activity], w.Elapsed()), freeFloat: n.Project.Clock.Length(t.FreeFloat[activity], w.Elapsed()),
		}
		if !w.Hidden {
			e.rows = 1
		}
		if actual := n.Steps[i].Actual; actual != nil {
			if e.begun = 1; actual.Done {
				e.done = 1
			}
			if actual.Row.Parent != nil && n.Plan.Steps[i].Parent < 0 {
				adopted[*actual.Row.Parent] = append(adopted[*actual.Row.Parent], i)
			}
		} else if w.Timing != nil && !n.Project.Now.Set && (w.Timing.ActualStart.Set || w.Timing.ActualEnd.Set) {
			if e.begun = 1; w.Timing.ActualEnd.Set {
				e.done = 1
			}
		}
	}
	for i, planned := range slices.Backward(n.Plan.Steps) {
		// The steps done under a method that was given up still belong to their activity.
		if w := n.Steps[i].Work; planned.Children > 0 && !w.Hidden {
			for _, orphan := range adopted[w.Source.ID] {
				extents[i].cover(extents[orphan])
			}
		}
		if planned.Parent < 0 {
			continue
		}
		if outer := &extents[planned.Parent]; outer.rows == 0 && extents[i].rows > 0 {
			*outer = extents[i]
		} else if outer.rows == 0 || extents[i].rows > 0 {
			outer.cover(extents[i])
		}
	}
	return extents
}

func spanRow(n *network.Network, e extent) gen.Row {
	project := n.Project
	row := gen.Row{
		Start: project.Clock.Units(e.start), End: project.Clock.Units(e.end), StartDate: date(project, e.start), EndDate: date(project, e.end),
		TotalFloat: e.totalFloat, FreeFloat: e.freeFloat, Critical: e.critical,
	}
	switch {
	case e.begun > 0 && e.done == e.rows:
		row.Status = new(gen.ProgressStatusDone)
	case e.begun > 0:
		row.Status = new(gen.ProgressStatusStarted)
	}
	return row
}

// describe adds how an activity is carried out.
func describe(row *gen.Row, n *network.Network, t *temporal.Timetable, step *network.Step) {
	w, mode := step.Work, t.Plan.Modes[step.Activity]
	row.Duration = n.Project.Clock.Length(t.Durations[step.Activity], w.Elapsed())
	if demands := n.Mode(step.Activity, mode).Demands; len(demands) > 0 {
		row.Resources = make(map[string]float64, len(demands))
		for _, d := range demands {
			row.Resources[n.Project.Resources[d.Resource].Name] = n.Project.Amount(d.Amount)
		}
	}
	if w.Action != nil {
		row.Action, row.Args = &w.Action.Name, w.Action.Args
	}
	if step.Actual != nil {
		was := step.Actual.Row
		row.Mode, row.Assigned, row.Method = was.Mode, was.Assigned, was.Method
		row.Parent, row.Project = cmp.Or(row.Parent, was.Parent), cmp.Or(row.Project, was.Project)
		return
	}
	requested, assigned := w.Choice(mode)
	if len(w.Source.Modes) > 0 {
		row.Mode = new(int64(requested))
	}
	if len(w.Source.AnyOf) > 0 {
		row.Assigned = new(assigned)
	}
}
