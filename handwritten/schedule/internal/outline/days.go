package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// Days is the time in which some calendars all work. It keeps no table, so each crew
// of a large plan may have one. An outline has one pointer for each set of calendars.
type Days struct {
	hours  calendar.Hours
	origin calendar.Time
	parts  []*calendar.Calendar
}

// Work returns the seconds of work from one time to another; negative if to comes first.
func (d *Days) Work(from, to calendar.Time) int64 {
	return d.hours.Work(int64(from-d.origin), int64(to-d.origin))
}

// Add returns when work that begins at t stops. Negative work gives when it must start, to stop at t.
func (d *Days) Add(t calendar.Time, work int64) calendar.Time {
	return d.origin + calendar.Time(d.hours.Add(int64(t-d.origin), work))
}

// Next returns when work next goes on, at t or after it.
func (d *Days) Next(t calendar.Time) calendar.Time {
	return d.origin + calendar.Time(d.hours.Next(int64(t-d.origin)))
}

// Prev returns when work last went on, at t or before it.
func (d *Days) Prev(t calendar.Time) calendar.Time {
	return d.origin + calendar.Time(d.hours.Prev(int64(t-d.origin)))
}

// First returns when work first goes on in the plan.
func (d *Days) First() calendar.Time { return d.Next(d.origin) }

// IsCrew reports whether it takes several calendars.
func (d *Days) IsCrew() bool { return len(d.parts) > 1 }

// Spans returns the working time inside a window, in order.
func (d *Days) Spans(window calendar.Span) []calendar.Span {
	spans := []calendar.Span{window}
	for _, part := range d.parts {
		var common []calendar.Span
		for _, span := range spans {
			common = append(common, part.Spans(span)...)
		}
		spans = common
	}
	return spans
}

// Gaps returns the time off inside a window, in order.
func (d *Days) Gaps(window calendar.Span) (gaps []calendar.Span) {
	for _, work := range append(d.Spans(window), calendar.Span{From: window.To}) {
		if window.From < work.From {
			gaps = append(gaps, calendar.Span{From: window.From, To: work.From})
		}
		window.From = work.To
	}
	return gaps
}

// daysIn takes the project's calendar for one that is nil.
func (o *Outline) daysIn(parts ...*calendar.Calendar) *Days {
	if len(parts) == 1 && o.project != nil && o.project.parts[0] == parts[0] {
		return o.project
	}
	d := &Days{origin: o.Clock.Start}
	var keys []string
	for _, part := range parts {
		if part = cmp.Or(part, o.Clock.Project); !slices.Contains(d.parts, part) {
			d.hours, d.parts, keys = d.hours.And(part), append(d.parts, part), append(keys, fmt.Sprintf("%p", part))
		}
	}
	slices.Sort(keys)
	key := strings.Join(keys, "")
	o.days[key] = cmp.Or(o.days[key], d)
	return o.days[key]
}

// ProjectDays returns when the project works.
func (o *Outline) ProjectDays() *Days {
	o.project = o.daysIn(o.Clock.Project)
	return o.project
}

// ResourceDays returns when a resource works.
func (o *Outline) ResourceDays(name string) *Days { return o.daysIn(o.Clock.ResourceCalendar(name)) }

// DaysOf returns when a row can be worked on, its pauses aside. A calendar with a fault, which the planner reports, counts as the project's.
func (o *Outline) DaysOf(row *Row) *Days {
	days, _ := o.crewDays(row, o.span(row.Seconds, row.Pace))
	return days
}

// crewDays takes the row's duration as it was stated, which tells elapsed days from elapsed hours.
func (o *Outline) crewDays(row *Row, duration gen.Span) (*Days, error) {
	a := gen.Activity{Calendar: row.Calendar, Elapsed: new(row.Pace.IsElapsed()), Duration: duration, Timing: &gen.Timing{IgnoreResourceCalendars: row.Timing.IgnoreResourceCalendars}}
	names := slices.DeleteFunc(row.ResourceNames(), func(name string) bool { return !o.Renews(name) && o.Resources[name].Calendar == nil })
	parts := make([]*calendar.Calendar, max(len(names), 1))
	var fault error
	for i := range parts {
		var err error
		parts[i], err = o.Clock.ActivityCalendar(&a, names[i:min(i+1, len(names))])
		fault = cmp.Or(fault, err)
	}
	return o.daysIn(parts...), fault
}

// LagDays returns what a link's lags count on; for a calendar with a fault, the project's.
func (o *Outline) LagDays(l Link) *Days {
	days, _ := o.Clock.LagCalendar(&gen.Link{Elapsed: new(l.Pace.IsElapsed()), Calendar: Optional(l.Calendar), Lag: o.span(l.Lag, l.Pace)})
	return o.daysIn(days)
}

// PaceOf returns how time passes in some days, which are nil in a plan without dates.
func (o *Outline) PaceOf(days *Days) Pace {
	if days == nil || !days.hours.IsContinuous() {
		return Working
	}
	return pick(o.Clock.CountsRealHours(days.parts[0]), ElapsedHours, ElapsedDays)
}
