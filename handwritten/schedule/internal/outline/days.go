package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Days is the time in which some calendars all work. It keeps no table, so each crew
// of a large plan may have one. An outline has one pointer for each set of calendars.
type Days struct {
	hours  calendar.Hours
	origin calendar.Time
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
func (d *Days) IsCrew() bool { return len(d.hours.Calendars()) > 1 }

// Spans returns the working time inside a window, in order.
func (d *Days) Spans(window calendar.Span) []calendar.Span {
	spans := []calendar.Span{window}
	for _, part := range d.hours.Calendars() {
		var common []calendar.Span
		for _, span := range spans {
			common = append(common, part.Spans(span)...)
		}
		spans = common
	}
	return spans
}

// Gaps returns the time off inside a window, in order.
func (d *Days) Gaps(window calendar.Span) []calendar.Span { return window.Without(d.Spans(window)) }

// StartClock reads the calendars, once the start date, the constraints and the resources are in place.
func (o *Outline) StartClock() (err error) {
	if o.Clock, err = request.NewClock(&o.Constraints, o.Resources); err == nil {
		o.ProjectDays = o.daysIn(o.Clock.Hours())
	}
	return err
}

func (o *Outline) daysIn(hours calendar.Hours) *Days {
	var parts []string
	for _, part := range hours.Calendars() {
		parts = append(parts, fmt.Sprintf("%p", part))
	}
	slices.Sort(parts)
	key := strings.Join(parts, "")
	o.days[key] = cmp.Or(o.days[key], &Days{hours, o.Clock.Start})
	return o.days[key]
}

// ResourceDays returns when a resource works.
func (o *Outline) ResourceDays(name string) *Days { return o.daysIn(o.Clock.ResourceHours(name)) }

// DaysOf returns when a row can be worked on, its pauses aside. A calendar with a fault, which the planner reports, counts as the project's.
func (o *Outline) DaysOf(row *Row) *Days {
	days, _ := o.crewDays(row, o.span(row.Seconds, row.Pace))
	return days
}

// crewDays takes the row's duration as it was stated, which tells elapsed days from elapsed hours.
func (o *Outline) crewDays(row *Row, duration gen.Span) (*Days, error) {
	a := gen.Activity{Calendar: row.Calendar, Elapsed: new(row.Pace.IsElapsed()), Duration: duration, Timing: &gen.Timing{IgnoreResourceCalendars: row.Timing.IgnoreResourceCalendars}}
	hours, err := o.Clock.HoursOf(&a, row.Demands)
	return o.daysIn(pick(err == nil, hours, o.Clock.Hours())), err
}

// LagDays returns what a link's lags count on; for a calendar with a fault, the project's.
func (o *Outline) LagDays(l Link) *Days {
	return o.lagDays(&gen.Link{Elapsed: new(l.Pace.IsElapsed()), Calendar: request.Optional(l.Calendar), Lag: o.span(l.Lag, l.Pace)})
}

func (o *Outline) lagDays(link *gen.Link) *Days {
	days, _ := o.Clock.LagCalendar(link)
	return o.daysIn(calendar.HoursOf(cmp.Or(days, o.Clock.Project)))
}

// PaceOf returns how time passes in some days.
func (o *Outline) PaceOf(days *Days) Pace {
	if !days.hours.IsContinuous() {
		return Working
	}
	return pick(o.Clock.CountsRealHours(days.hours.Calendars()[0]), ElapsedHours, ElapsedDays)
}

// DateOf returns 0 for no moment, for one beyond the calendars, and in a plan without dates. With end set, a bare date lasts to the end of its day.
func (o *Outline) DateOf(moment gen.Moment, end bool) calendar.Time {
	if moment == nil || o.Clock == nil {
		return 0
	}
	point, err := o.Clock.Moment(moment, end)
	at := o.Clock.Start + calendar.Time(point)
	return pick(err == nil && at < o.Clock.Project.Horizon().To, at, 0)
}

// TimingDate is [Outline.DateOf] for a field of a timing.
func (o *Outline) TimingDate(text *string, end bool) calendar.Time {
	if text == nil {
		return 0
	}
	return o.DateOf(gen.MomentString(*text), end)
}
