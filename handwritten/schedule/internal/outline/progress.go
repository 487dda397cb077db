package outline

import (
	"cmp"
	"math"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// SetProgress makes facts of how far a file says that a row is. The actual
// dates may be 0: the row's own dates stand in, or failing those the work lies
// just before the plan's start. A midnight stands for the working hours of its day.
func (o *Outline) SetProgress(row *Row, percent float64, began, ended calendar.Time) {
	if percent = pick(ended != 0, 100, min(percent, 100)); row.Summary || percent <= 0 && began == 0 {
		return
	}
	done := math.Round(row.Seconds * max(percent, 0) / 100)
	if o.Clock == nil {
		row.Seconds -= done
		o.Warn("the plan has no dates, so only the work that is left was planned; pass start_date to keep the progress of", row.ID)
		return
	}
	days := o.DaysOf(row)
	span := o.workingHours(days, calendar.Span{From: cmp.Or(began, row.Dates.From), To: pick(percent == 100, cmp.Or(ended, row.Dates.To), 0)})
	switch {
	case span == calendar.Span{}:
		span.From = days.Add(o.Clock.Start, -int64(done))
		o.Warn("work that is done but has no dates was put just before the plan's start", row.ID)
	case span.To != 0 && (span.From == 0 || span.From > span.To):
		span.From = days.Add(span.To, -int64(done))
	}
	row.Timing.ActualStart, row.Release = DateText(span.From), nil
	if percent < 100 {
		row.Timing.PercentComplete, row.Timing.RemainingMinutes = &percent, new((row.Seconds-done)/calendar.Minute)
		row.Timing.Resume = DateText(max(days.Next(days.Add(span.From, int64(done))), span.From))
		return
	}
	if span.To == 0 || done == 0 && span.To-span.From < calendar.Day {
		span.To = max(days.Add(span.From, int64(done)), span.From)
	}
	row.Timing.ActualEnd, row.Dates = DateText(span.To), span
}

// workingHours narrows whole days to their first and last work, and to office hours on a day off.
func (o *Outline) workingHours(days *Days, span calendar.Span) calendar.Span {
	// In an export a midnight was typed as a day, unless work goes on then.
	isDay := func(t calendar.Time) bool {
		return t != 0 && t == t.Midnight() && (!o.ExactDates || o.DatesAreResults && days.Work(t-1, t+1) == 0)
	}
	hours := func(midnight calendar.Time) calendar.Span {
		if work := days.Spans(calendar.Span{From: midnight, To: midnight + calendar.Day}); len(work) > 0 {
			return calendar.Span{From: work[0].From, To: work[len(work)-1].To}
		}
		return calendar.Span{From: midnight + 9*calendar.Hour, To: midnight + 17*calendar.Hour}
	}
	if isDay(span.From) {
		span.From = hours(span.From).From
	}
	if isDay(span.To) {
		span.To = hours(span.To - calendar.Day).To
	}
	return span
}

// Left returns the seconds of work that remain of a scheduled row, and when they begin.
func (r *Row) Left() (seconds float64, resume calendar.Time) {
	rest := int64(r.remaining)
	for i := len(r.Segments) - 1; i >= 0 && rest > 0 && r.Days != nil; i-- {
		dates := r.Segments[i].Dates
		work := min(r.Days.Work(dates.From, dates.To), rest)
		resume, rest = max(r.Days.Add(dates.To, -work), dates.From), rest-work
	}
	return r.remaining, cmp.Or(resume, r.Dates.To)
}

// AddPause splits the work at a time, unless the calendar has none then anyway.
func AddPause(timing *gen.Timing, days *Days, pause calendar.Span) {
	if days.Work(pause.From, pause.To) > 0 {
		timing.Pauses = append(timing.Pauses, []string{pause.From.String(), pause.To.String()})
	}
}
