package request

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// readDates takes the start, and the end of work that is done, from a report, and from the plan where that is silent.
func (t *tracker) readDates() error {
	report, now, wasDone := &t.report, t.Now.Time, codec.Or(t.Row.Status, "") == gen.ProgressStatusDone
	start, err1 := t.actual(report.ActualStart, false, t.plannedStart)
	end, err2 := t.actual(report.ActualEnd, true, t.plannedEnd)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	if t.Done && t.plannedStart == t.plannedEnd && (start.Set || end.Set) && (!start.Set || !end.Set || report.ActualStart == report.ActualEnd) {
		// A milestone stays a point: as planned if the report covers that, or else when work last stops in it.
		when := report.ActualEnd
		if !end.Set {
			when = report.ActualStart
		}
		first, _ := t.Clock.Limit(when, false)
		last, _ := t.Clock.Limit(when, true)
		switch end, _ = t.actual(when, true, t.plannedEnd); {
		case !t.isDay(when):
		case first.Time <= t.plannedEnd && t.plannedEnd < last.Time && (wasDone || t.hours.Work(now, t.plannedEnd) <= 0):
			end.Time = t.plannedEnd
		default:
			end.Time = max(first.Time, min(end.Time, now))
		}
		start = end
	}
	latest := now
	if end.Set {
		latest = min(now, end.Time)
	}
	switch {
	case start.Set:
		t.Start = start.Time
	case t.Row.Status != nil, !t.Done && t.plannedStart <= latest, t.plannedStart < latest:
	case t.Done:
		t.Start = min(t.plannedStart, max(0, t.hours.Add(cmp.Or(end, t.Now).Time, -t.total)))
		if next := t.hours.Next(t.Start); next < cmp.Or(end, t.Now).Time {
			t.Start = next
		}
	case t.reportedWork() > 0:
		t.Start = min(now, t.hours.Next(max(0, t.hours.Add(now, -t.reportedWork()))))
	case t.hours.Work(now, t.plannedStart) > 0 && !t.sameDay(now, t.hours.Next(now)):
		t.Start = now
	default:
		t.Start = t.hours.Next(now)
	}
	if !start.Set && t.Row.Status == nil {
		// A start that nobody gave is not put before the end of what it follows.
		if ready := t.readyAt(); t.total == 0 && ready > t.Start && ready <= latest {
			t.Start = ready
		} else if ready > t.Start && (ready < latest || !t.Done) {
			t.Start = min(t.hours.Next(ready), max(latest, ready))
		}
	}
	if t.End = end.Time; t.Done && !end.Set {
		t.End = t.expectedEnd(wasDone)
	}
	switch {
	case t.Start < 0 && !t.Clock.Dated():
		return errors.New("actual_start is before the start of the project, which is 0")
	case start.Set && t.isAfterNow(t.Start, report.ActualStart, false):
		return fmt.Errorf("it started at %s, which is after now (%s)", t.Clock.When(t.Start), t.Clock.When(now))
	case t.Done && end.Set && t.isAfterNow(t.End, report.ActualEnd, true):
		return fmt.Errorf("it ended at %s, which is after now (%s); report it as started, with what remains", t.Clock.When(t.End), t.Clock.When(now))
	case t.Done && t.End < t.Start:
		return fmt.Errorf("it ended at %s, before it started at %s", t.Clock.When(t.End), t.Clock.When(t.Start))
	}
	return nil
}

// readyAt returns when the work that is done lets the activity start, by its own links and those of what it is part of.
func (t *tracker) readyAt() model.Time {
	ready := -model.MaxTime
	for w := t.work; w != nil; w = w.parent {
		for _, link := range w.Links {
			if !link.Follows() {
				continue
			}
			if end := t.finishOf(t.Owner(link.From).Source.ID); end.Set {
				ready = max(ready, t.Base.HoursOf(link.Calendar).Add(end.Time, link.Lag))
			}
		}
	}
	return min(ready, t.Now.Time)
}

// reportedWork returns how much of its duration a report of started work implies is done.
func (t *tracker) reportedWork() model.Time {
	if remaining, _ := t.Clock.Span(t.report.Remaining, t.work.Elapsed()); given(t.report.Remaining) {
		return t.total - remaining
	}
	return t.total - t.share(t.total, (100-codec.Or(t.report.PercentComplete, 0))/100)
}

// expectedEnd returns when the work's duration ran out, but no time after now.
func (t *tracker) expectedEnd(wasDone bool) model.Time {
	switch {
	case wasDone:
		return max(t.Start, t.plannedEnd)
	case t.total == 0:
		return t.Start
	}
	over := t.follow(t.Now.Time) - t.total
	return max(t.Start, t.hours.Prev(t.hours.Add(t.Past[len(t.Past)-1].End, -max(over, 0))))
}

// actual reads an actual date. A date and time is kept as it is. A number is the planned point if that has the number,
// which a whole night or weekend shares. A bare date is when work starts or stops on that day, or would on a working day.
func (t *tracker) actual(moment gen.Moment, end bool, planned model.Time) (model.Limit, error) {
	limit, err := t.Clock.Limit(moment, end)
	switch _, date := t.Clock.momentUnits(moment); {
	case err != nil || !limit.Set || !t.Clock.Dated():
	case date == "" && t.Clock.Hours().Work(limit.Time, planned) == 0:
		limit.Time = planned
	case date == "" && !end:
		limit.Time = t.Clock.Hours().Next(limit.Time)
	case t.isDay(moment):
		limit.Time = t.onDay(moment, end, planned)
	}
	return limit, err
}

func (t *tracker) onDay(day gen.Moment, end bool, planned model.Time) model.Time {
	midnight, _ := t.Clock.Moment(day, false) // the caller has read it
	usual := t.Clock.project.definition.Week.UsualShifts()
	switch {
	case t.sameDay(midnight, planned) && (planned != midnight || !end):
		return planned
	case t.hours.Work(midnight, midnight+calendar.Day) > 0 && end:
		return t.hours.Prev(midnight + calendar.Day)
	case t.hours.Work(midnight, midnight+calendar.Day) > 0:
		return t.hours.Next(midnight)
	case len(usual) == 0:
		return midnight + 12*calendar.Hour
	case end:
		return midnight + min(model.Time(usual[len(usual)-1].To), calendar.Day-1)
	}
	return midnight + model.Time(usual[0].From)
}

func (t *tracker) isDay(moment gen.Moment) bool {
	_, date := t.Clock.momentUnits(moment)
	return date != "" && len(date) <= len("2006-01-02")
}

func (t *tracker) sameDay(a, b model.Time) bool {
	return (t.Clock.Start + calendar.Time(a)).Midnight() == (t.Clock.Start + calendar.Time(b)).Midnight()
}

// isAfterNow reports whether an actual date is yet to come. A bare date, in either, covers all of its day.
func (t *tracker) isAfterNow(point model.Time, moment gen.Moment, end bool) bool {
	now := t.Now.Time
	if _, date := t.Clock.momentUnits(moment); date == "" {
		return t.Clock.Hours().Work(now, point) > 0
	}
	if end && t.isDay(moment) {
		point--
	}
	return point > now && (!t.sameDay(point, now) || !t.isDay(moment) && !t.isDay(t.Source.History.Now))
}
