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
func OnStandardWeek(c gen.Constraints, date string) gen.Constraints {
	c.StartDate, c.TimeZone, c.Calendar, c.HoursPerDay, c.Rules = &date, nil, nil, nil, nil
	return c
}

// RoundTheClock returns the constraints of a plan without dates, for every hour of every day from a date, as its ISO 8601 durations count.
func RoundTheClock(c gen.Constraints, date string) gen.Constraints {
	c.StartDate, c.TimeZone, c.Calendars, c.Rules = &date, nil, nil, nil
	c.Calendar = &gen.Calendar{WorkingDays: strings.Fields("mon tue wed thu fri sat sun"), Hours: [][]string{{"00:00", "24:00"}}}
	return c
}

// Lay gives dates to a plan that has none, by laying its time units on the calendar of those constraints.
func (o *Outline) Lay(c gen.Constraints) (err error) {
	oldUnit := o.UnitSeconds(Working)
	o.Constraints = c
	if o.Clock, err = request.NewClock(&o.Constraints, nil); err != nil {
		return err
	}
	week := o.Clock.Project
	o.DaySeconds = float64(o.Clock.Day)
	scale := func(lengths ...*float64) {
		for _, seconds := range lengths {
			if seconds != nil {
				*seconds = math.Round(*seconds / oldUnit * o.UnitSeconds(Working))
			}
		}
	}
	lay := func(p *Period) {
		index := func(units float64) int64 { return int64(math.Round(min(units*o.UnitSeconds(Working), 1e15))) }
		if p.Dates = (calendar.Span{From: week.StartAt(index(p.Start)), To: week.FinishAt(index(p.End))}); index(p.End) <= index(p.Start) {
			at := pick(index(p.Start) == 0, p.Dates.From, p.Dates.To)
			p.Dates = calendar.Span{From: at, To: at}
		}
	}
	if o.Now != nil {
		lay(o.Now)
	}
	for _, row := range o.Rows {
		lay(&row.Period)
		if row.Baseline != nil {
			lay(&row.Baseline.Period)
			scale(&row.Baseline.Seconds)
		}
		if e := row.Estimate; e != nil {
			scale(&e.Optimistic, &e.MostLikely, &e.Pessimistic)
		}
		for _, segments := range [][]Segment{row.Segments, row.Setups} {
			for i := range segments {
				lay(&segments[i].Period)
			}
		}
		for i := range row.Links {
			row.Links[i].Days = o.ProjectDays()
			scale(&row.Links[i].Lag, row.Links[i].MaxLag)
		}
		row.Days = o.ProjectDays()
		scale(&row.Seconds, &row.remaining)
	}
	return week.Check(o.Extent().Dates.To)
}

// CountsClockTime reports whether a problem has ISO 8601 durations or times, which count
// every hour of every day without dates, and working time with them.
func CountsClockTime(problem *gen.Problem) bool {
	var spans []gen.Span
	request.Walk(problem.Domain.Activities, func(a *gen.Activity) {
		spans = append(spans, a.Duration, a.Effort)
		for _, m := range a.Modes {
			spans = append(spans, m.Duration)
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
