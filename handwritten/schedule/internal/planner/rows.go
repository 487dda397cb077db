package planner

import (
	"cmp"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// table is a solution in the request's terms.
type table struct {
	*request.Network
	clock    *request.Clock
	solution *model.Solution
	setups   map[int][]model.Setup

	// rows is in the order of the request, each activity before its steps.
	rows   []gen.Row
	phases []gen.Phase
	// extents matches the network's steps.
	extents []extent
	whole   extent
	// work is by resource: amount times time worked or, of a budget, what is spent.
	work    map[string]float64
	byID    map[string]*gen.Row
	dates   map[model.Time]*string
	scratch []string
}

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

func tabulate(n *request.Network, s *model.Solution, floats *cpm.Floats) *table {
	t := &table{Network: n, clock: n.Project.Clock, solution: s, setups: map[int][]model.Setup{}, extents: make([]extent, len(n.Steps)), work: map[string]float64{}, dates: map[model.Time]*string{}}
	for _, setup := range s.Setups {
		t.setups[setup.Before] = append(t.setups[setup.Before], setup)
	}
	// places has 1 + the row of each step, and shown the nearest step with a row that it is, or is part of.
	places, shown, wholes := make([]int, len(n.Steps)), make([]*string, len(n.Steps)), map[string]int{}
	t.rows = make([]gen.Row, 0, n.Planned)
	for i := range n.Planned {
		step := &n.Steps[i]
		if step.Parent >= 0 {
			shown[i] = shown[step.Parent]
		}
		if a := step.Work.Source; !step.Work.Hidden {
			row := gen.Row{ID: a.ID, Name: cmp.Or(codec.Or(a.Name, ""), a.ID), Parent: cmp.Or(shown[i], a.Parent), Project: optional(step.Project), Method: optional(step.Method)}
			if t.rows, places[i], shown[i] = append(t.rows, row), len(t.rows)+1, &a.ID; step.Activity < 0 {
				wholes[a.ID], t.extents[i].cost = i, codec.Or(a.Cost, 0)
			}
		}
	}
	for activity, i := range n.Leaves {
		e := &t.extents[i]
		*e = extent{start: s.Starts[activity], end: s.Ends[activity], critical: floats.Critical[activity], filled: true}
		e.totalFloat, e.freeFloat = t.clock.Length(floats.Total[activity], n.Work(activity).Elapsed()), t.clock.Length(floats.Free[activity], n.Work(activity).Elapsed())
		if places[i] > 0 {
			t.describe(&t.rows[places[i]-1], activity, e)
		}
	}
	t.rollUp(places, wholes)
	for i, place := range places {
		if step := &n.Steps[i]; place > 0 {
			t.span(&t.rows[place-1], step, &t.extents[i])
		} else if e, a := &t.extents[i], step.Work.Source; step.Work.Phase && e.rows > 0 {
			t.phases = append(t.phases, gen.Phase{
				ID: a.ID, Name: cmp.Or(codec.Or(a.Name, ""), a.ID), Parent: a.Parent, Start: t.clock.Units(e.start), End: t.clock.Units(e.end),
				StartDate: t.clock.Date(e.start), EndDate: t.clock.Date(e.end), PercentComplete: e.percent(), Critical: e.critical, Cost: t.price(e.cost),
			})
		}
	}
	return t
}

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

// rollUp gives each step and summary the extents of those within it, which are listed after it.
func (t *table) rollUp(places []int, wholes map[string]int) {
	planned := t.Planned
	for _, part := range [][2]int{{0, planned}, {planned, len(t.Steps)}} {
		for i := part[1] - 1; i >= part[0]; i-- {
			parent := t.Steps[i].Parent
			// The steps done under a method that was given up still belong to their activity.
			if progress := t.Steps[i].Progress; progress != nil && i < planned && (parent < 0 || parent >= planned) {
				if whole, found := wholes[codec.Or(progress.Row.Parent, "")]; found && whole < i {
					parent, t.rows[places[i]-1].Parent = whole, progress.Row.Parent
				}
			}
			if parent >= 0 {
				t.extents[parent].cover(t.extents[i])
			} else {
				t.whole.cover(t.extents[i])
			}
		}
	}
}

// span gives a row what its extent has.
func (t *table) span(row *gen.Row, step *request.Step, e *extent) {
	row.Start, row.End, row.StartDate, row.EndDate = t.clock.Units(e.start), t.clock.Units(e.end), t.date(e.start), t.date(e.end)
	row.TotalFloat, row.FreeFloat, row.Critical, row.Cost = e.totalFloat, e.freeFloat, e.critical, t.price(e.cost)
	if step.Activity < 0 {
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

func (t *table) date(point model.Time) *string {
	date := t.dates[point]
	if date == nil {
		if date = t.clock.Date(point); date != nil && len(t.dates) < sharedDates {
			t.dates[point] = date
		}
	}
	return date
}

func (t *table) price(cost float64) *float64 {
	if !t.Project.Priced {
		return nil
	}
	return new(request.Round(cost, 6))
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// row returns the row with an id, or nil.
func (t *table) row(id string) *gen.Row {
	if t.byID == nil {
		t.byID = make(map[string]*gen.Row, len(t.rows))
		for i := range t.rows {
			t.byID[t.rows[i].ID] = &t.rows[i]
		}
	}
	return t.byID[id]
}

// describe adds how an activity is carried out, and how far it has come.
func (t *table) describe(row *gen.Row, activity int, e *extent) {
	step := t.Step(activity)
	w, progress := step.Work, step.Progress
	if w.Action != nil {
		row.Action, row.Args = &w.Action.Name, w.Action.Args
	}
	if progress != nil && !progress.Restaffed {
		was := progress.Row
		row.Resources, row.Assignments, row.Mode, row.Assigned, row.Setups = was.Resources, was.Assignments, was.Mode, was.Assigned, was.Setups
	} else {
		t.staff(row, activity)
	}
	if progress != nil {
		row.Method, row.Parent, row.Project = progress.Row.Method, cmp.Or(row.Parent, progress.Row.Parent), cmp.Or(row.Project, progress.Row.Project)
	}
	stretches := t.stretches(row, activity, e)
	var work model.Time
	for _, s := range stretches {
		work += s.Work
	}
	row.Duration, e.end = t.clock.Length(work, w.Elapsed()), max(e.start, e.end)
	t.addSegments(row, w, stretches)
	t.addProgress(row, activity, e)
	e.rows, e.duration, e.earned, e.cost = 1, row.Duration, row.Duration*codec.Or(row.PercentComplete, 0), t.spend(row, activity, stretches)
}

// staff adds the mode, resources, crew and changeovers that the solver picked.
func (t *table) staff(row *gen.Row, activity int) {
	w, project := t.Work(activity), t.Project
	for d := range t.Problem.Uses(t.solution, activity) {
		if row.Resources == nil {
			row.Resources = map[string]float64{}
		}
		name := project.ResourceNames[d.Resource]
		row.Resources[name] = request.Round(row.Resources[name]+project.Amount(d.Amount), 9)
	}
	if w.Labels != nil {
		label := w.Labels[t.solution.Modes[activity]]
		if len(w.Source.Modes) > 0 {
			row.Mode = new(int64(label.Mode))
		}
		for _, member := range t.solution.Crew(activity) {
			name := project.ResourceNames[member.Resource]
			row.Assignments = append(row.Assignments, gen.Assignment{Resource: name, Skill: optional(label.Skills[member.Need]), Amount: project.Amount(member.Amount)})
			if label.AnyOf >= 0 && member.Need >= label.AnyOf && row.Assigned == nil {
				row.Assigned = &name
			}
		}
	}
	for _, s := range t.setups[activity] {
		row.Setups = append(row.Setups, gen.Setup{
			Resource: project.ResourceNames[s.Resource], From: codec.Or(t.Work(s.After).Source.Family, ""), To: codec.Or(w.Source.Family, ""),
			Start: t.clock.Units(s.Start), End: t.clock.Units(s.End), Duration: t.clock.Length(s.Duration, false), StartDate: t.clock.Date(s.Start), EndDate: t.clock.Date(s.End),
		})
	}
}
