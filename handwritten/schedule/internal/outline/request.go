package outline

import (
	"cmp"
	"math"
	"reflect"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Request returns a file's plan as a request to schedule it under a name.
func (o *Outline) Request(name string) gen.Request {
	plan := gen.Request{ScheduleName: name, Constraints: new(o.Constraints), Activities: make([]gen.Activity, 0, len(o.Rows)), Resources: map[string]gen.Supply{}}
	for _, row := range o.Rows {
		if row.Summary {
			plan.Summaries = append(plan.Summaries, gen.Summary{
				ID: row.ID, Name: request.Optional(row.Name), Parent: request.Optional(row.Parent), Notes: request.Optional(row.Notes),
				Release: row.Release, Deadline: row.Deadline, Dependencies: o.dependencies(row),
			})
			continue
		}
		plan.Activities = append(plan.Activities, o.activity(row))
		for _, m := range append([]Mode{row.Mode}, row.OtherModes...) {
			for name := range m.Demands {
				if plan.Resources[name] == nil {
					plan.Resources[name] = new(o.Resources[name])
				}
			}
		}
	}
	return plan
}

func (o *Outline) activity(row *Row) gen.Activity {
	a := gen.Activity{
		ID: row.ID, Name: request.Optional(row.Name), Parent: request.Optional(row.Parent), Project: request.Optional(row.Project), Notes: request.Optional(row.Notes),
		Release: row.Release, Deadline: row.Deadline, Due: row.Due, Calendar: row.Calendar, Timing: StatedTiming(row.Timing),
		Elapsed: request.Optional(row.Pace.IsElapsed()), Interruptible: request.Optional(row.Interruptible), Cost: request.Optional(o.FixedCost(row)), Dependencies: o.dependencies(row),
	}
	if row.Priority != 0 {
		a.Priority = gen.PriorityNumber(row.Priority)
	}
	if e := row.Estimate; e != nil {
		a.Estimate = &gen.Estimate{Optimistic: o.span(e.Optimistic, row.Pace), MostLikely: o.span(e.MostLikely, row.Pace), Pessimistic: o.span(e.Pessimistic, row.Pace)}
	}
	for _, m := range append([]Mode{row.Mode}, row.OtherModes...) {
		mode := gen.Mode{Duration: o.span(m.Seconds, row.Pace), Resources: pick[gen.Demand](len(m.Demands) == 0, nil, gen.DemandObject(m.Demands))}
		if len(row.OtherModes) == 0 {
			a.Duration, a.Resources = mode.Duration, mode.Resources
		} else {
			a.Modes = append(a.Modes, mode)
		}
	}
	return a
}

// StatedTiming returns nil for a timing that says nothing.
func StatedTiming(timing gen.Timing) *gen.Timing {
	return pick(reflect.ValueOf(&timing).Elem().IsZero(), nil, &timing)
}

func (o *Outline) dependencies(row *Row) (all []gen.Dependency) {
	for _, l := range row.Links {
		d := &gen.Link{ID: l.From, Type: new(gen.LinkType(l.TypeName()))}
		switch {
		case l.Lag != 0 || l.MaxLag != nil:
			if d.Lag = o.span(l.Lag, l.Pace); l.MaxLag != nil {
				d.MaxLag = o.span(*l.MaxLag, l.Pace)
			}
			d.Elapsed, d.Calendar = request.Optional(l.Pace.IsElapsed()), request.Optional(pick(l.Pace.IsElapsed(), "", l.Calendar))
		case l.Type == model.FS:
			all = append(all, gen.DependencyString(l.From))
			continue
		}
		all = append(all, d)
	}
	return all
}

// UnitSeconds returns the seconds in a time unit.
func (o *Outline) UnitSeconds(pace Pace) float64 {
	switch o.Constraints.TimeUnitOrDefault() {
	case gen.TimeUnitMinute:
		return calendar.Minute
	case gen.TimeUnitHour:
		return calendar.Hour
	}
	return pick(pace.IsElapsed() && o.Constraints.StartDate != nil, calendar.Day, o.DaySeconds)
}

// span gives seconds in time units or, if those would not be exact, in ISO 8601.
func (o *Outline) span(seconds float64, pace Pace) gen.Span {
	units := seconds / o.UnitSeconds(pace)
	// A bare number of elapsed time has the pace of the time unit.
	otherPace := pace.IsElapsed() && o.Constraints.TimeZone != nil && (pace == ElapsedDays) != (o.Constraints.TimeUnitOrDefault() == gen.TimeUnitDay)
	if short, exact := ShortDecimal(units); exact && !otherPace {
		return gen.SpanNumber(short)
	}
	if math.Abs(seconds-math.Round(seconds)) > 1e-6 {
		return gen.SpanNumber(units)
	}
	return gen.SpanString(pick(seconds < 0, "-", "") + pick(pace == ElapsedDays, "P0D", "P") + ISODuration(math.Abs(seconds))[1:])
}

// BaselineRows returns the ids, dates, durations and costs of the file's baseline, or nil if it has none.
func (o *Outline) BaselineRows() (rows []gen.Row) {
	for _, row := range o.Rows {
		b := row.Baseline
		if b == nil || row.Summary || o.Clock == nil || b.Dates.From == 0 || b.Dates.To < b.Dates.From {
			continue
		}
		days := o.DaysOf(row)
		dates := o.workingHours(days, b.Dates)
		rows = append(rows, gen.Row{
			ID: row.ID, Cost: request.Optional(b.Cost), StartDate: new(dates.From.Format(o.Clock.Zone)), EndDate: new(dates.To.Format(o.Clock.Zone)),
			Duration: cmp.Or(b.Seconds, float64(days.Work(dates.From, dates.To))) / o.UnitSeconds(row.Pace),
		})
	}
	return rows
}

func (o *Outline) units(date calendar.Time) float64 {
	return float64(o.Clock.Project.Index(date)) / o.UnitSeconds(Working)
}

// parseDate reads a date of a result as the project's clock shows it, or gives 0.
func parseDate(date *string) (t calendar.Time) {
	if date != nil {
		t, _, _ = calendar.ParseTime(*date, nil)
	}
	return t
}
