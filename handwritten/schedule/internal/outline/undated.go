package outline

import (
	"math"
	"slices"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// OnStandardWeek returns the constraints of a plan without dates, for Monday to Friday from a date.
func OnStandardWeek(c gen.Constraints, date string) *gen.Constraints {
	c.StartDate, c.TimeZone, c.Calendar, c.HoursPerDay, c.Rules = &date, nil, nil, nil, nil
	return &c
}

// RoundTheClock returns the constraints of a plan without dates, for every hour of every day from a date, as its ISO 8601 durations count.
func RoundTheClock(c gen.Constraints, date string) *gen.Constraints {
	c.StartDate, c.TimeZone, c.Calendars, c.Rules = &date, nil, nil, nil
	c.Calendar = &gen.Calendar{WorkingDays: strings.Fields("mon tue wed thu fri sat sun"), Hours: [][]string{{"00:00", "24:00"}}}
	return &c
}

// lay returns the dates of a time that has none, on the project's calendar.
func (o *Outline) lay(start, end float64) calendar.Span {
	index := func(units float64) int64 { return int64(math.Round(min(units*o.UnitSeconds(Working), 1e15))) }
	from, to := o.Clock.Project.StartAt(index(start)), o.Clock.Project.FinishAt(index(end))
	if index(end) <= index(start) {
		at := pick(index(start) == 0, from, to)
		from, to = at, at
	}
	return calendar.Span{From: from, To: to}
}

// CountsClockTime reports whether a problem has ISO 8601 durations or times, which count
// every hour of every day without dates, and working time with them.
func CountsClockTime(problem *gen.Problem) bool {
	var spans []gen.Span
	request.Walk(problem.Domain.Activities, func(a *gen.Activity) {
		spans = append(spans, a.Duration, a.Effort)
		for _, m := range a.Modes {
			spans = append(spans, m.Duration, m.Effort)
		}
		for _, d := range a.Dependencies {
			spans = append(spans, request.InFull(d).Lag, request.InFull(d).MaxLag)
		}
	})
	for _, action := range problem.Domain.Actions {
		spans = append(spans, action.Duration)
	}
	return slices.ContainsFunc(spans, func(span gen.Span) bool {
		text, _ := span.(gen.SpanString)
		return strings.ContainsAny(string(text), "Pp")
	})
}
