package planner

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// stretches returns when an activity is worked on, in the past and in the plan. The dates of work begun go into its extent.
func (t *table) stretches(row *gen.Row, activity int, e *extent) (stretches []request.Stretch) {
	progress, timing, segments := t.Step(activity).Progress, t.Problem.TimingOf(activity), t.solution.Segmented(activity)
	hours := t.Problem.HoursIn(t.solution, activity).Hours
	switch {
	case progress != nil && (progress.Done || !timing.Remaining.Set):
		e.start, e.end = progress.Start, progress.End
		return progress.Past
	case progress != nil:
		if e.start, stretches = progress.Start, slices.Clone(progress.Past); segments == nil {
			segments = []model.Segment{{Start: hours.Next(timing.Resume.Time), End: e.end}}
		}
	case timing.Begun() && len(segments) > 0 && timing.Resume.Time > e.start && hours.Work(timing.Resume.Time, segments[0].Start) > 0:
		segments = slices.Concat([]model.Segment{{Start: e.start, End: max(e.start, hours.Prev(timing.Resume.Time))}}, segments)
	case timing.Begun():
		segments = []model.Segment{{Start: e.start, End: e.end}}
	case segments == nil && t.Problem.Paced(t.Problem.Mode(t.solution, activity)):
		segments = t.solution.Stretches(activity)
	case segments == nil:
		return []request.Stretch{{Start: e.start, End: e.end, Work: t.solution.Durations[activity], Resources: row.Resources}}
	}
	for _, segment := range segments {
		stretches = request.Extend(stretches, request.Stretch{Start: segment.Start, End: segment.End, Work: hours.Work(segment.Start, segment.End), Resources: row.Resources}, hours)
	}
	return t.atPace(row, activity, stretches)
}

// atPace cuts an effort's stretches where its pace changes, and gives the row the amounts of the last.
func (t *table) atPace(row *gen.Row, activity int, stretches []request.Stretch) []request.Stretch {
	mode := t.Problem.Mode(t.solution, activity)
	if !t.Problem.Paced(mode) {
		return stretches
	}
	stretches = t.Project.AtPace(stretches, mode, t.solution.Crew(activity), t.Problem.HoursIn(t.solution, activity).Hours)
	last := stretches[len(stretches)-1].Resources
	row.Assignments = slices.Clone(row.Assignments)
	for k := range row.Assignments {
		member := &row.Assignments[k]
		member.Amount = request.Round(member.Amount+last[member.Resource]-row.Resources[member.Resource], 9)
	}
	row.Resources = last
	return stretches
}

// addSegments shows the stretches, cut at the activity's own pauses, if there are several.
func (t *table) addSegments(row *gen.Row, w *request.Work, stretches []request.Stretch) {
	if timing := w.Source.Timing; timing != nil && len(timing.Pauses) > 0 {
		hours, _ := t.clock.HoursOf(w.Source, row.Resources) // the pauses have been read
		stretches = slices.Clone(stretches)
		for _, pause := range timing.Pauses {
			from, _ := t.clock.Moment(gen.MomentString(pause[0]), false)
			k := slices.IndexFunc(stretches, func(s request.Stretch) bool { return hours.Work(s.Start, from) > 0 && hours.Work(from, s.End) > 0 })
			if k >= 0 {
				first, second := stretches[k], stretches[k]
				first.End, first.Work = hours.Prev(from), hours.Work(first.Start, from)
				second.Start, second.Work = hours.Next(from), second.Work-first.Work
				stretches = slices.Replace(stretches, k, k+1, first, second)
			}
		}
	}
	for k := 0; k < len(stretches) && len(stretches) > 1; k++ {
		s := stretches[k]
		segment := gen.Segment{
			Start: t.clock.Units(s.Start), End: t.clock.Units(s.End), Duration: t.clock.Length(s.Work, w.Elapsed()), StartDate: t.clock.Date(s.Start), EndDate: t.clock.Date(s.End),
		}
		if !maps.Equal(s.Resources, row.Resources) {
			segment.Resources = map[string]float64{}
			maps.Copy(segment.Resources, s.Resources)
		}
		row.Segments = append(row.Segments, segment)
	}
}

// addProgress says how far work has come: by the reports of replans or, in a first plan, by its timing.
func (t *table) addProgress(row *gen.Row, activity int, e *extent) {
	step, timing := t.Step(activity), t.Problem.TimingOf(activity)
	var percent *float64
	if source := step.Work.Source.Timing; source != nil && !t.Project.Now.Set {
		percent = source.PercentComplete
	}
	remaining, done := timing.Remaining, timing.ActualEnd.Set || codec.Or(percent, 0) == 100
	switch progress := step.Progress; {
	case progress != nil:
		remaining, done, percent = model.At(progress.Remaining), progress.Done, &progress.Percent
		if !timing.Waits {
			e.settled = e.end
		} else if hours := t.Problem.HoursIn(t.solution, activity).Hours; progress.Restaffed || t.solution.Crew(activity) != nil {
			remaining.Time = 0
			for _, s := range t.solution.Stretches(activity) {
				remaining.Time += hours.Work(s.Start, s.End)
			}
		}
	case !timing.Begun() && codec.Or(percent, 0) == 0:
		return
	}
	if e.begun = 1; done {
		e.done, row.PercentComplete = 1, new(100.0)
		e.totalFloat, e.freeFloat, e.critical = 0, 0, false
		return
	}
	left := row.Duration * (100 - codec.Or(percent, 0)) / 100
	if remaining.Set {
		left = t.clock.Length(remaining.Time, step.Work.Elapsed())
	}
	if stated := t.clock.Length(t.Problem.Mode(t.solution, activity).Duration, step.Work.Elapsed()); percent == nil && stated > 0 {
		percent = new(min(request.Round(max(0, 100-100*left/stated), 1), 99))
	}
	row.Remaining, row.PercentComplete = new(request.Round(left, 9)), cmp.Or(percent, new(0.0))
}

// spend books an activity's work on its resources, and returns what it costs.
func (t *table) spend(row *gen.Row, activity int, stretches []request.Stretch) float64 {
	step, declared := t.Step(activity), t.Project.Source.Domain.Resources
	a, progress := step.Work.Source, step.Progress
	cost := codec.Or(a.Cost, 0)
	if row.Mode != nil && int(*row.Mode) < len(a.Modes) {
		cost += codec.Or(a.Modes[*row.Mode].Cost, 0)
	}
	for k, s := range stretches {
		paid := s.Work
		if progress == nil && t.Problem.TimingOf(activity).Remaining.Set {
			// A file says how much work there is in all, and not on which days it was done.
			paid = t.Problem.Mode(t.solution, activity).Duration / int64(len(stretches))
		}
		for _, name := range t.names(s.Resources) {
			amount, resource := s.Resources[name], declared[name]
			switch rate := codec.Or(resource.Rate, 0); {
			case resource.RenewableOrDefault():
				t.work[name] += amount * t.clock.Length(min(s.Work, t.clock.ResourceHours(name).Work(s.Start, s.End)), false)
				cost += amount * rate * t.clock.Length(paid, false)
			case k == len(stretches)-1:
				t.work[name], cost = t.work[name]+amount, cost+amount*rate
			}
		}
	}
	// What work has cost is not priced again, unless the work changes.
	if progress != nil && progress.Row.Cost != nil && progress.Row.Duration == row.Duration && !t.Project.Revision.Reprices(row) {
		return *progress.Row.Cost
	}
	return cost
}

// names lists the resources of a stretch in order, since that of a sum shows in its last digit.
func (t *table) names(resources map[string]float64) []string {
	t.scratch = slices.AppendSeq(t.scratch[:0], maps.Keys(resources))
	slices.Sort(t.scratch)
	return t.scratch
}
