package planner

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// worksheet fills in the row and the extent of one activity: who does it, when, how far it has come and what it costs.
type worksheet struct {
	*report
	*extent
	row      *gen.Row
	activity int
	work     *request.Work
	// reported is nil unless a replan has it as begun. In a first plan only its timing says so.
	reported *request.Progress
	timing   *model.Timing
	mode     *model.Mode
	hours    calendar.Hours
}

func (r *report) addWork(row *gen.Row, i int, e *extent) {
	w := worksheet{r, e, row, i, r.Work(i), r.Step(i).Progress, r.Problem.TimingOf(i), r.Problem.Mode(&r.Solution, i), r.Problem.HoursIn(&r.Solution, i).Hours}
	if action := w.work.Action; action != nil {
		row.Action, row.Args = &action.Name, action.Args
	}
	if w.reported == nil || w.reported.Restaffed {
		w.addStaff()
	}
	if w.reported != nil {
		was := w.reported.Row
		if row.Method, row.Parent, row.Project = was.Method, cmp.Or(row.Parent, was.Parent), cmp.Or(row.Project, was.Project); !w.reported.Restaffed {
			row.Resources, row.Assignments, row.Mode, row.Assigned = was.Resources, was.Assignments, was.Mode, was.Assigned
		}
	}
	w.addSetups()
	stretches := w.stretches()
	var worked model.Time
	for _, s := range stretches {
		worked += s.Work
	}
	row.Duration, e.end = w.length(worked), max(e.start, e.end)
	w.addSegments(stretches)
	w.addProgress()
	e.rows, e.duration, e.earned, e.cost = 1, row.Duration, row.Duration*codec.Or(row.PercentComplete, 0), w.spend(stretches)
}

func (w *worksheet) length(work model.Time) float64 { return w.clock.Length(work, w.work.Elapsed()) }

// addStaff adds the mode, resources and crew that the solver picked.
func (w *worksheet) addStaff() {
	row, names := w.row, w.project.ResourceNames
	for d := range w.Problem.Uses(&w.Solution, w.activity) {
		if row.Resources == nil {
			row.Resources = map[string]float64{}
		}
		row.Resources[names[d.Resource]] = request.Round(row.Resources[names[d.Resource]]+w.project.Amount(d.Amount), 9)
	}
	if stated := request.Amounts(w.work.Source.Resources); row.Resources != nil && maps.Equal(stated, row.Resources) {
		row.Resources = stated // which spares a large plan a map for each row
	}
	if len(w.work.Source.Modes) > 0 && w.work.Labels != nil {
		row.Mode = new(int64(w.work.Labels[w.Modes[w.activity]].Mode))
	}
	for _, member := range w.Crew(w.activity) {
		name, label := names[member.Resource], w.work.Labels[w.Modes[w.activity]]
		row.Assignments = append(row.Assignments, gen.Assignment{Resource: name, Skill: request.Optional(label.Skills[member.Need]), Amount: w.project.Amount(member.Amount)})
		if label.AnyOf >= 0 && member.Need >= label.AnyOf && row.Assigned == nil {
			row.Assigned = new(name)
		}
	}
}

// addSetups adds the changeovers before what has been done of it, and those before the rest.
func (w *worksheet) addSetups() {
	row := w.row
	if w.reported != nil {
		last := w.reported.Past[len(w.reported.Past)-1].Start
		row.Setups = slices.DeleteFunc(slices.Clone(w.reported.Row.Setups), func(s gen.Setup) bool {
			return w.timing.Waits && w.clock.Point(s.Start, s.StartDate) > last
		})
	}
	for _, s := range w.setups[w.activity] {
		row.Setups = append(row.Setups, gen.Setup{
			Resource: w.project.ResourceNames[s.Resource], From: codec.Or(w.Work(s.After).Source.Family, ""), To: codec.Or(w.work.Source.Family, ""),
			Start: w.clock.Units(s.Start), End: w.clock.Units(s.End), Duration: w.clock.Length(s.Duration, false), StartDate: w.date(s.Start), EndDate: w.date(s.End),
		})
	}
	for _, setup := range row.Setups {
		w.setupTime += setup.Duration
	}
}

// stretches returns when it is worked on, in the past and in the plan. The dates of work begun go into its extent.
func (w *worksheet) stretches() (stretches []request.Stretch) {
	segments, resume, paced := w.Segmented(w.activity), w.timing.Resume.Time, w.Problem.Paced(w.mode)
	switch {
	case w.reported != nil && (w.reported.Done || !w.timing.Remaining.Set):
		w.start, w.end = w.reported.Start, w.reported.End
		return w.reported.Past
	case w.reported != nil:
		if w.start, stretches = w.reported.Start, slices.Clone(w.reported.Past); segments == nil {
			segments = []model.Segment{{Start: w.hours.Next(resume), End: w.end}}
		}
	case w.timing.Begun() && len(segments) > 0 && resume > w.start && w.hours.Work(resume, segments[0].Start) > 0:
		segments = slices.Concat([]model.Segment{{Start: w.start, End: max(w.start, w.hours.Prev(resume))}}, segments)
	case w.timing.Begun(), segments == nil && paced:
		segments = []model.Segment{{Start: w.start, End: w.end}}
	case segments == nil:
		return []request.Stretch{{Start: w.start, End: w.end, Work: w.Durations[w.activity], Resources: w.row.Resources}}
	}
	for k, s := range segments {
		stretch := request.Stretch{Start: s.Start, End: s.End, Work: w.hours.Work(s.Start, s.End), Resources: w.row.Resources}
		if k > 0 || w.reported != nil && w.reported.Paused {
			stretch.Resumes = w.clock.Hours().Work(stretches[len(stretches)-1].End, s.Start) > 0
		}
		stretches = request.Extend(stretches, stretch, w.hours)
	}
	if !paced {
		return stretches
	}
	// An effort is cut where its pace changes, and the row has the amounts of its last stretch.
	stretches = w.project.AtPace(stretches, w.mode, w.Crew(w.activity), w.hours)
	last, members := stretches[len(stretches)-1].Resources, slices.Clone(w.row.Assignments)
	for k, member := range members {
		members[k].Amount = request.Round(member.Amount+last[member.Resource]-w.row.Resources[member.Resource], 9)
	}
	w.row.Resources, w.row.Assignments = last, members
	return stretches
}

// addSegments shows the stretches, cut at the activity's own pauses, if there are several.
func (w *worksheet) addSegments(stretches []request.Stretch) {
	for _, pause := range codec.Or(w.work.Source.Timing, gen.Timing{}).Pauses {
		hours, _ := w.clock.HoursOf(w.work.Source, w.row.Resources) // the pauses have been read
		from, _ := w.clock.Moment(gen.MomentString(pause[0]), false)
		if k := slices.IndexFunc(stretches, func(s request.Stretch) bool { return hours.Work(s.Start, from) > 0 && hours.Work(from, s.End) > 0 }); k >= 0 {
			first, second := stretches[k], stretches[k]
			first.End, first.Work = hours.Prev(from), hours.Work(first.Start, from)
			second.Start, second.Work = hours.Next(from), second.Work-first.Work
			stretches = slices.Replace(slices.Clone(stretches), k, k+1, first, second)
		}
	}
	for k := 0; k < len(stretches) && len(stretches) > 1; k++ {
		s := stretches[k]
		segment := gen.Segment{Start: w.clock.Units(s.Start), End: w.clock.Units(s.End), Duration: w.length(s.Work), StartDate: w.date(s.Start), EndDate: w.date(s.End)}
		if !maps.Equal(s.Resources, w.row.Resources) {
			segment.Resources = maps.Collect(maps.All(s.Resources)) // not nil, which would mean the row's
		}
		w.row.Segments = append(w.row.Segments, segment)
	}
}

// addProgress says how far it has come: by the reports of replans or, in a first plan, by its timing.
func (w *worksheet) addProgress() {
	var percent *float64
	if source := w.work.Source.Timing; source != nil && !w.project.Now.Set {
		percent = source.PercentComplete
	}
	remaining, done := w.timing.Remaining, w.timing.ActualEnd.Set || codec.Or(percent, 0) == 100
	switch {
	case w.reported != nil:
		remaining, done, percent = model.At(w.reported.Remaining), w.reported.Done, &w.reported.Percent
		if !w.timing.Waits {
			w.settled = w.end
		} else if w.reported.Restaffed || w.Crew(w.activity) != nil {
			remaining.Time = 0
			for _, s := range w.Stretches(w.activity) {
				remaining.Time += w.hours.Work(s.Start, s.End)
			}
		}
	case !w.timing.Begun() && codec.Or(percent, 0) == 0:
		return
	}
	if w.begun = 1; done {
		w.done, w.row.PercentComplete = 1, new(100.0)
		w.totalFloat, w.freeFloat, w.critical = 0, 0, false
		return
	}
	left := request.Round(w.row.Duration*(100-codec.Or(percent, 0))/100, 9)
	if remaining.Set {
		left = w.length(remaining.Time)
	}
	if stated := w.length(w.mode.Duration); percent == nil && stated > 0 {
		percent = new(min(request.Round(max(0, 100-100*left/stated), 1), 99))
	}
	w.row.Remaining, w.row.PercentComplete = &left, new(codec.Or(percent, 0))
}

// spend books its work on its resources, and returns what it costs.
func (w *worksheet) spend(stretches []request.Stretch) float64 {
	cost := codec.Or(request.InMode(w.work.Source, w.row.Mode).Cost, 0)
	for k, s := range stretches {
		paid := s.Work
		if w.reported == nil && w.timing.Remaining.Set {
			// A file says how much work there is in all, and not on which days it was done.
			paid = w.mode.Duration / int64(len(stretches))
		}
		// The order of a sum shows in its last digit.
		for _, name := range slices.Sorted(maps.Keys(s.Resources)) {
			amount, resource := s.Resources[name], w.project.Source.Domain.Resources[name]
			switch rate := codec.Or(resource.Rate, 0); {
			case resource.RenewableOrDefault():
				w.worked[name] += amount * w.clock.Length(min(s.Work, w.clock.ResourceHours(name).Work(s.Start, s.End)), false)
				cost += amount * rate * w.clock.Length(paid, false)
			case k == len(stretches)-1:
				w.worked[name], cost = w.worked[name]+amount, cost+amount*rate
			}
		}
	}
	// What work has cost is not priced again, unless the work changes.
	if w.reported != nil && w.reported.Row.Cost != nil && w.reported.Row.Duration == w.row.Duration && !w.Problem.Paced(w.mode) && !w.events.Reprices(w.row) {
		return *w.reported.Row.Cost
	}
	return cost
}
