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
func (r *report) stretches(row *gen.Row, activity int, e *extent) (stretches []request.Stretch) {
	progress, timing, segments := r.Step(activity).Progress, r.Problem.TimingOf(activity), r.Segmented(activity)
	hours := r.Problem.HoursIn(&r.Solution, activity).Hours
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
	case segments == nil && r.Problem.Paced(r.Problem.Mode(&r.Solution, activity)):
		segments = r.Stretches(activity)
	case segments == nil:
		return []request.Stretch{{Start: e.start, End: e.end, Work: r.Durations[activity], Resources: row.Resources}}
	}
	for _, segment := range segments {
		stretches = request.Extend(stretches, request.Stretch{Start: segment.Start, End: segment.End, Work: hours.Work(segment.Start, segment.End), Resources: row.Resources}, hours)
	}
	return r.atPace(row, activity, stretches)
}

// atPace cuts an effort's stretches where its pace changes, and gives the row the amounts of the last.
func (r *report) atPace(row *gen.Row, activity int, stretches []request.Stretch) []request.Stretch {
	mode := r.Problem.Mode(&r.Solution, activity)
	if !r.Problem.Paced(mode) {
		return stretches
	}
	stretches = r.project.AtPace(stretches, mode, r.Crew(activity), r.Problem.HoursIn(&r.Solution, activity).Hours)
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
func (r *report) addSegments(row *gen.Row, w *request.Work, stretches []request.Stretch) {
	if timing := w.Source.Timing; timing != nil && len(timing.Pauses) > 0 {
		hours, _ := r.clock.HoursOf(w.Source, row.Resources) // the pauses have been read
		stretches = slices.Clone(stretches)
		for _, pause := range timing.Pauses {
			from, _ := r.clock.Moment(gen.MomentString(pause[0]), false)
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
			Start: r.clock.Units(s.Start), End: r.clock.Units(s.End), Duration: r.clock.Length(s.Work, w.Elapsed()), StartDate: r.date(s.Start), EndDate: r.date(s.End),
		}
		if !maps.Equal(s.Resources, row.Resources) {
			segment.Resources = maps.Collect(maps.All(s.Resources)) // not nil, which would mean the row's
		}
		row.Segments = append(row.Segments, segment)
	}
}

// addProgress says how far work has come: by the reports of replans or, in a first plan, by its timing.
func (r *report) addProgress(row *gen.Row, activity int, e *extent) {
	step, timing := r.Step(activity), r.Problem.TimingOf(activity)
	var percent *float64
	if source := step.Work.Source.Timing; source != nil && !r.project.Now.Set {
		percent = source.PercentComplete
	}
	remaining, done := timing.Remaining, timing.ActualEnd.Set || codec.Or(percent, 0) == 100
	switch progress := step.Progress; {
	case progress != nil:
		remaining, done, percent = model.At(progress.Remaining), progress.Done, &progress.Percent
		if !timing.Waits {
			e.settled = e.end
		} else if hours := r.Problem.HoursIn(&r.Solution, activity).Hours; progress.Restaffed || r.Crew(activity) != nil {
			remaining.Time = 0
			for _, s := range r.Stretches(activity) {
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
		left = r.clock.Length(remaining.Time, step.Work.Elapsed())
	}
	if stated := r.clock.Length(r.Problem.Mode(&r.Solution, activity).Duration, step.Work.Elapsed()); percent == nil && stated > 0 {
		percent = new(min(request.Round(max(0, 100-100*left/stated), 1), 99))
	}
	row.Remaining, row.PercentComplete = new(request.Round(left, 9)), cmp.Or(percent, new(0.0))
}

// spend books an activity's work on its resources, and returns what it costs.
func (r *report) spend(row *gen.Row, activity int, stretches []request.Stretch) float64 {
	step, declared := r.Step(activity), r.project.Source.Domain.Resources
	progress, cost := step.Progress, codec.Or(request.InMode(step.Work.Source, row.Mode).Cost, 0)
	for k, s := range stretches {
		paid := s.Work
		if progress == nil && r.Problem.TimingOf(activity).Remaining.Set {
			// A file says how much work there is in all, and not on which days it was done.
			paid = r.Problem.Mode(&r.Solution, activity).Duration / int64(len(stretches))
		}
		// The order of a sum shows in its last digit.
		for _, name := range slices.Sorted(maps.Keys(s.Resources)) {
			amount, resource := s.Resources[name], declared[name]
			switch rate := codec.Or(resource.Rate, 0); {
			case resource.RenewableOrDefault():
				r.worked[name] += amount * r.clock.Length(min(s.Work, r.clock.ResourceHours(name).Work(s.Start, s.End)), false)
				cost += amount * rate * r.clock.Length(paid, false)
			case k == len(stretches)-1:
				r.worked[name], cost = r.worked[name]+amount, cost+amount*rate
			}
		}
	}
	// What work has cost is not priced again, unless the work changes.
	if progress != nil && progress.Row.Cost != nil && progress.Row.Duration == row.Duration && !r.events.Reprices(row) {
		return *progress.Row.Cost
	}
	return cost
}
