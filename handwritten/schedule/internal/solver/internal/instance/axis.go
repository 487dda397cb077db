package instance

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// axis turns a problem's points into an instance's times. It leaves out the time in
// which no calendar works, and counts the rest in the largest unit that loses nothing.
// A problem with one calendar for all thus becomes one with none.
type axis struct {
	hours calendar.Hours
	// origin is the work done on hours by time 0.
	origin model.Time
	// Unit is the ticks in a unit of time.
	Unit model.Time
}

// ticks returns the time of a point, before it is divided by the unit.
func (x *axis) ticks(point model.Time) model.Time { return x.hours.Work(0, point) - x.origin }

// time rounds down.
func (x *axis) time(point model.Time) Time {
	t := x.ticks(point)
	if t < 0 {
		t -= x.Unit - 1
	}
	return t / x.Unit
}

// Point returns the first point that has a time.
func (x *axis) Point(t Time) model.Time { return x.hours.Prev(x.hours.Add(0, x.origin+t*x.Unit)) }

// newAxis takes the time in which any of some calendars works.
func newAxis(calendars []*calendar.Calendar) axis {
	switch {
	case len(calendars) == 1:
		return axis{hours: calendar.HoursOf(calendars[0]), Unit: 1}
	case len(calendars) == 0 || slices.ContainsFunc(calendars, (*calendar.Calendar).IsContinuous):
		return axis{Unit: 1}
	}
	return axis{hours: calendar.HoursOf(calendar.Union(calendars)), Unit: 1}
}

// lay returns a calendar in ticks of the axis between two points, or nil if it never stops there.
func (x *axis) lay(c *calendar.Calendar, from, to model.Time) *Calendar {
	if x.hours.Is(c) {
		return nil
	}
	laid, origin := newCalendar(), c.Origin()
	// A pause that is cut at an odd time would make the unit needlessly fine.
	for _, gap := range c.Gaps(calendar.Span{From: (origin + calendar.Time(from)).Midnight(), To: (origin + calendar.Time(to) + calendar.Day - 1).Midnight()}) {
		if start, end := x.ticks(model.Time(gap.From-origin)), x.ticks(model.Time(gap.To-origin)); start < end {
			laid.pause(start, end, 0)
		}
	}
	if c.IsContinuous() {
		x.layClockChanges(laid, calendar.HoursOf(c), from, to)
	}
	if len(laid.ends) == 1 {
		return nil
	}
	return laid
}

// layClockChanges finds where the hours that really pass differ from those of the wall clock.
func (x *axis) layClockChanges(laid *Calendar, hours calendar.Hours, from, to model.Time) {
	const week, step = 7 * calendar.Day, 15 * calendar.Minute
	for from -= from % step; from < to; from += week {
		if hours.Work(from, from+week) == week {
			continue
		}
		for t := from; t < from+week; t += step {
			switch work := hours.Work(t, t+step); {
			case work < step:
				laid.pause(x.ticks(t+work), x.ticks(t+step), 0)
			case work > step:
				laid.pause(x.ticks(t+step), x.ticks(t+step), work-step)
			}
		}
	}
}

// factor returns the greatest number that divides factor and all the times of a calendar.
func (c *Calendar) factor(factor Time) Time {
	for k := 1; k < len(c.starts); k++ {
		factor = model.GCD(model.GCD(model.GCD(factor, c.starts[k]), c.ends[k-1]), c.shifts[k])
	}
	return factor
}

func (c *Calendar) divide(unit Time) {
	for k := 1; k < len(c.starts); k++ {
		c.starts[k], c.ends[k-1], c.shifts[k] = c.starts[k]/unit, c.ends[k-1]/unit, c.shifts[k]/unit
	}
	c.idle, c.jump = c.idle/unit, c.jump/unit
}
