package request

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Progress is work that has begun. Its duration is conserved: what its calendar has not let
// be worked since its start remains, unless a report says what does.
type Progress struct {
	// Row is as it was last planned.
	Row  *gen.Row
	Done bool
	// End is expected, unless it is done.
	Start, End model.Time
	// Past is what has been worked, and Remaining the rest, at the pace of those who are on it.
	Past      []Stretch
	Remaining model.Time
	Percent   float64
	// Restaffed is set if the rest is done in one of the work's own modes, and no longer by the row's resources.
	Restaffed bool
	// Paused is set if the previous plan has it in a pause for other work now.
	Paused bool

	// activity is the work as the model has it.
	activity model.Activity
	// next is when the previous plan had the rest go on, if it is now in a pause.
	next model.Limit
	work *Work
	// keepsPauses is set if End is sooner than planned only because it leaves out the pauses that are still to come.
	keepsPauses bool
	// crew is nil unless it is an effort whose crew may change pace.
	crew []model.Assignment
}

// tracker works out the progress of one activity.
type tracker struct {
	*reader
	*Progress
	// source is the work's, in the row's mode.
	source *gen.Activity
	report gen.Report
	// Now is the replan's or, for work that it does not report on, any later time up to which that is known.
	Now   model.Limit
	hours calendar.Hours
	// paced is the mode of that crew, or nil, and rest what remains of the mode.
	paced *model.Mode
	rest  model.Time
	// lacking is set if the rest could never be planned anew with its resources.
	lacking bool
	// total is the row's duration, and the planned points its times.
	total, plannedStart, plannedEnd model.Time
}

// progressOf returns nil for a row that has not begun or is at fault, and while its progress is being worked out.
func (c *reader) progressOf(row *gen.Row) *Progress {
	if progress, known := c.tracked[row]; known || !c.Revision.hasBegun(row) {
		return progress
	}
	c.tracked[row] = nil
	progress := &Progress{Row: row, Done: c.Revision.status(row.ID) == gen.ProgressStatusDone, Restaffed: !c.Revision.keepsCrew(row.ID)}
	report, reported := c.Revision.reports[row.ID]
	if err := (&tracker{reader: c, Progress: progress, report: report.Report, Now: c.Now}).track(reported); err != nil {
		c.invalid.IDs = append(c.invalid.IDs, row.ID)
		c.fault(cmp.Or(report.pointer, "/progress"), "activity %q: %v", row.ID, err)
		return nil
	}
	c.tracked[row], c.begun[progress.work.Slot] = progress, progress
	return progress
}

func (t *tracker) track(reported bool) (err error) {
	row := t.Row
	if t.work, err = t.workOf(row); err != nil {
		return err
	}
	t.source = InMode(t.work.Source, row.Mode)
	t.plannedStart, t.plannedEnd = t.Clock.Times(row)
	t.Start, t.End, t.total = t.plannedStart, t.plannedEnd, t.Clock.Ticks(row.Duration, t.work.Elapsed())
	if t.hours, err = t.Clock.HoursOf(t.source, row.Resources); err != nil && (reported || !t.Done) {
		return err
	}
	if reported {
		if err := t.readDates(); err != nil {
			return err
		}
	} else if !t.Done {
		t.Now.Time = max(t.Now.Time, t.knownUntil())
	}
	switch {
	case !t.Done:
		if err := t.carryOn(); err != nil {
			return err
		}
	case t.Start == t.plannedStart && t.End == t.plannedEnd && codec.Or(row.Status, "") == gen.ProgressStatusDone:
		t.Percent, t.Past = 100, t.Clock.Stretches(row, t.work.Elapsed())
	default:
		t.follow(t.End)
		t.Percent, t.Past[len(t.Past)-1].End = 100, t.End
	}
	return t.state()
}

// knownUntil returns the time up to which a started row's progress is known, though a replan may name an earlier now.
func (t *tracker) knownUntil() model.Time {
	last, _ := t.Clock.Limit(t.Revision.Previous.Now(), false) // it was valid then
	remaining := t.Clock.derived(codec.Or(t.Row.Remaining, t.Row.Duration), t.work.Elapsed())
	known := max(last.Time, min(codec.Or(t.work.Timing, model.Timing{}).Resume.Time, t.hours.Add(t.plannedEnd, -remaining)))
	worked := t.total - remaining
	for _, s := range t.Clock.Stretches(t.Row, t.work.Elapsed()) {
		if worked > 0 && t.work.Timing == nil {
			known = max(known, t.hours.Add(s.Start, min(worked, s.Work)))
		}
		worked -= s.Work
	}
	return known
}

// follow fills in the past up to a point, as the row had it, and returns the work in it.
func (t *tracker) follow(until model.Time) (worked model.Time) {
	planned := t.Clock.Stretches(t.Row, t.work.Elapsed())
	if t.Start != t.plannedStart && (t.Row.Status == nil || t.Start >= planned[0].End) {
		planned = planned[len(planned)-1:] // it has not gone as planned, so nothing is known of its pauses
	}
	planned[0].Start, t.Past, t.next = t.Start, nil, model.Limit{}
	for k, s := range planned {
		last := k == len(planned)-1 || s.End > until
		if last {
			s.End = max(until, s.Start)
		}
		hours, _ := t.Clock.HoursOf(t.source, s.Resources) // hours that are no longer valid count as all work
		s.Work = hours.Work(s.Start, s.End)
		s.End = max(s.Start, hours.Prev(s.End))
		if t.Past, worked = append(t.Past, s), worked+s.Work; last {
			break
		}
		if next := planned[k+1].Start; next >= until {
			t.next, t.Paused = model.At(next), planned[k+1].Resumes
			break
		}
	}
	return worked
}

// carryOn works out what remains of started work.
func (t *tracker) carryOn() error {
	elapsed, now := t.work.Elapsed(), t.Now.Time
	worked, total := t.follow(now), t.total
	if t.paced, t.crew = t.pacedWay(); t.paced != nil {
		t.Past = t.AtPace(t.Past, t.paced, t.crew, t.hours)
	}
	if t.source.Effort != nil {
		worked, total = t.workIn(t.Past), t.workIn(t.Clock.Stretches(t.Row, elapsed))
	}
	remaining, err := t.Clock.Span(t.report.Remaining, elapsed)
	stated := given(t.report.Remaining)
	switch percent := t.report.PercentComplete; {
	case err != nil:
		return fmt.Errorf("remaining: %w", err)
	case remaining < 0:
		return errors.New("remaining is negative")
	case stated:
		t.Remaining = remaining
	case percent != nil:
		t.Remaining = t.share(t.fullLength(), (100-*percent)/100)
	case worked > total:
		t.warn("progress", "activity %q should have ended by now and is taken to end now; report it done, or give what remains", t.Row.ID)
	default:
		t.Remaining = total - worked
	}
	from := max(now, t.Start, t.next.Time)
	if t.End, t.rest = t.Past[len(t.Past)-1].End, t.Remaining; t.Remaining > 0 {
		t.End = t.hours.Add(from, t.Remaining)
	}
	done := float64(worked) / float64(max(worked+t.Remaining, 1))
	hours, ahead := model.Hours{Hours: t.hours}, restOf(t.Clock.Stretches(t.Row, elapsed), from)
	if t.paced != nil {
		hours = t.Base.Hours(t.paced, t.crew)
	}
	var planned model.Time
	for _, s := range ahead {
		planned += hours.Work(s.Start, s.End)
	}
	if t.paced != nil && t.Remaining > 0 {
		if t.rest = hours.Work(from, t.End); !stated {
			t.rest = model.Time(math.Round(float64(t.Remaining) * float64(t.paced.Duration) / float64(t.fullLength())))
		}
		// Rounding alone must not move an effort that goes as planned.
		if planned > 0 && max(planned-t.rest, t.rest-planned) <= 2 {
			t.rest = planned
		}
		if t.End = hours.Add(from, t.rest); t.rest == hours.Work(from, t.plannedEnd) && t.hours.Work(t.End, t.plannedEnd) > 0 {
			t.End = t.plannedEnd
		}
		t.Remaining = t.hours.Work(from, t.End)
	}
	t.keepsPauses = len(ahead) > 1 && t.rest >= planned
	// Without a report, the share that was left shrinks as the work that was left does.
	left, before := t.Clock.Length(t.Remaining, elapsed), codec.Or(t.Row.Remaining, 0)
	switch {
	case t.report.PercentComplete != nil:
		t.Percent = *t.report.PercentComplete
		return nil
	case !stated && t.Start == t.plannedStart && t.Row.PercentComplete != nil && t.Row.Remaining != nil:
		if t.Percent = *t.Row.PercentComplete; left >= before {
			return nil
		}
		t.Percent = 100 - (100-t.Percent)*left/before
	case worked > 0:
		t.Percent = 100 * done
	}
	t.Percent = min(Round(t.Percent, 1), 99)
	return nil
}

// share returns a part of a length: whole minutes of it, where there are dates.
func (t *tracker) share(length model.Time, part float64) model.Time {
	units := t.Clock.Length(length, t.work.Elapsed()) * part
	if part == 1 || !t.Clock.Dated() {
		return t.Clock.derived(units, t.work.Elapsed())
	}
	return (t.Clock.Ticks(units, t.work.Elapsed()) + calendar.Minute - 1) / calendar.Minute * calendar.Minute
}

// fullLength returns how long all of the work takes those who are on it, by the request.
func (t *tracker) fullLength() model.Time {
	if t.source.Effort != nil {
		return t.effortLength(t.source, cmp.Or(People(t.Row, t.Row.Resources), 1))
	}
	if m, _, _ := t.wayOf(t.work, t.Row); t.work.Modes[m].Duration > 0 {
		return t.work.Modes[m].Duration
	}
	return t.total
}

// state gives the work its place in the model: its dates if it is over, and otherwise what remains.
func (t *tracker) state() (err error) {
	w, now := t.work, t.Now.Time
	mode, timing := model.Mode{Duration: t.Remaining}, &model.Timing{ActualStart: model.At(t.Start)}
	t.activity = model.Activity{Modes: []model.Mode{mode}, Timing: timing, Family: w.Family, Priority: w.Priority}
	if mode.Demands, err = t.demands(t.Row.Resources); err != nil {
		return err
	}
	rest := t.rest
	if t.Done && t.End > now && t.hours.Add(max(now, t.Start), t.hours.Work(max(now, t.Start), t.End)) == t.End {
		rest = t.hours.Work(max(now, t.Start), t.End) // it is reported done later today, and has its resources until then
	}
	for _, s := range t.Past {
		mode.Duration += s.Work
	}
	last := t.Past[len(t.Past)-1]
	for name := range sorted(last.Resources) {
		if r, declared := t.resources[name]; declared && len(t.Base.Resources[r].Setups) > 0 && last.Work > 0 {
			timing.Worked, timing.WorkedOn = model.Segment{Start: last.Start, End: last.End}, append(timing.WorkedOn, r)
		}
	}
	if rest == 0 {
		t.activity.Modes[0], timing.ActualEnd, t.Restaffed, t.crew = mode, model.At(t.End), false, nil
		return nil
	}
	if err = t.finishMode(t.source, &mode); t.paced != nil {
		mode = *t.paced
	}
	t.activity.Modes[0], timing.Remaining, timing.Resume = mode, model.At(rest), model.At(max(now, t.Start))
	if err != nil || t.Done {
		return err
	}
	paused, err := t.Clock.Limit(t.Source.History.Paused[t.Row.ID], false)
	if err != nil {
		return fmt.Errorf("resume: %w", err)
	}
	if paused.Time > max(now, t.Start, t.next.Time) {
		t.End = t.hours.Add(paused.Time, t.Remaining)
	}
	gives, retained := t.meetsShortage(&mode), w.Timing != nil && w.Timing.RetainedLogic
	if t.lacking {
		timing.Resume.Time = max(timing.Resume.Time, t.next.Time, paused.Time)
	}
	if waiting := t.next.Set && t.hours.Work(now, t.next.Time) > 0; t.lacking || !waiting && !gives && !retained && !w.Interruptible && !t.Restaffed && paused.Time <= now {
		return nil
	}
	timing.Waits, timing.RetainedLogic, timing.Resume.Time = true, retained, max(timing.Resume.Time, paused.Time)
	t.activity.Interruptible, t.activity.Modes[0].Duration = w.Interruptible || gives, rest
	if t.activity.Previous = model.At(t.hours.Next(max(now, t.Start, t.next.Time))); t.Restaffed {
		full := max(t.fullLength(), 1)
		t.activity.Modes = slices.Clone(w.Modes)
		for m := range t.activity.Modes {
			t.activity.Modes[m].Duration = t.share(rest, float64(w.Modes[m].Duration)/float64(full))
		}
		t.activity.PreviousMode, t.activity.PreviousCrew, _ = t.wayOf(w, t.Row)
	}
	return nil
}

// meetsShortage reports whether a resource of the work drops out for a while before the work ends, so
// that it must pause. One that is gone for good it keeps, with a warning.
func (t *tracker) meetsShortage(mode *model.Mode) (short bool) {
	demands := slices.Clone(mode.Demands)
	for _, member := range t.crew {
		if t.Base.Yields(&mode.Needs[member.Need], member.Resource) {
			member.Amount -= t.Base.Resources[member.Resource].Person - 1
		}
		demands = append(demands, model.Demand{Resource: member.Resource, Amount: member.Amount})
	}
	for _, d := range demands {
		resource := &t.Base.Resources[d.Resource]
		steps, dips := append([]model.Step{{From: -model.MaxTime, Capacity: resource.Capacity}}, resource.Steps...), false
		for k, step := range steps {
			dips = dips || step.Capacity < d.Amount && step.From < t.End && (k+1 == len(steps) || steps[k+1].From > t.Now.Time)
		}
		switch {
		case !dips || resource.Budget || t.Base.Unlevelled || t.Restaffed:
		case steps[len(steps)-1].Capacity >= d.Amount:
			short = true
		default:
			t.lacking = true
			t.warn("progress", "activity %q is under way and keeps %q, of which there is no longer enough; update its resources to hand the rest to another", t.Row.ID, t.ResourceNames[d.Resource])
		}
	}
	return short
}
