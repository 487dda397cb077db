package instance

import (
	"cmp"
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

// addAxis lays out the calendars that work, links and setups may follow, and turns the activities' points into ticks.
func (c *compiler) addAxis() {
	p := c.problem
	var used []*calendar.Calendar
	c.calendars, c.both = map[*calendar.Calendar]*Calendar{nil: nil}, map[[2]*Calendar]*Calendar{}
	use := func(own *calendar.Calendar) {
		if _, known := c.calendars[own]; !known {
			c.calendars[own], used = nil, append(used, own)
		}
	}
	use(p.Calendar)
	origin := model.Forever
	for i := range c.Real {
		if c.immovable[i] {
			continue
		}
		origin = min(origin, c.Activities[i].Release)
		for m := 0; m < len(p.Activities[i].Modes) && p.Calendar != nil; m++ {
			mode := &p.Activities[i].Modes[m]
			use(mode.Calendar)
			for _, need := range mode.Needs {
				for _, r := range need.Resources {
					use(p.CrewCalendar(mode, r))
				}
			}
		}
	}
	for k := range c.Network.Arcs {
		if a := &c.Network.Arcs[k]; a.Lag != 0 || a.Reversed {
			use(a.Calendar)
		}
	}
	for r := range p.Resources {
		if len(p.Resources[r].Setups) > 0 {
			use(p.Resources[r].Calendar)
		}
	}
	if c.axis = newAxis(used); origin == model.Forever {
		origin = 0
	}
	c.origin = c.hours.Work(0, origin)
	for k := 0; k < len(used) && len(used) > 1; k++ {
		c.calendars[used[k]] = c.lay(used[k], min(origin, 0), c.Until)
		c.Calendared = c.Calendared || c.calendars[used[k]] != nil
	}
	c.Calendared = c.Calendared || c.strict != nil
	if len(used) > 1 {
		c.Window = c.ticks(c.Until)
	}
	c.Clock = c.calendars[p.Calendar]
	for i := range c.Real {
		a := &c.Activities[i]
		switch {
		case c.immovable[i]:
			// Only its end is left of it, for the makespan and for lateness.
			if a.Release = 0; !p.TimingOf(i).SpansLinks {
				a.Release = max(c.ticks(c.Early.Ends[i]), 0)
			}
			continue
		case c.Calendared:
			a.Release = max(a.Release, c.Early.Starts[i])
		}
		if a.Release = c.ticks(a.Release); a.Due < Never {
			a.Due = c.ticks(a.Due)
		}
		if a.Previous.Set {
			a.Previous.Time = c.ticks(a.Previous.Time)
		}
	}
	if p.Target.Set {
		c.Target = max(c.ticks(p.Target.Time), 0)
	}
}

// laid returns the calendar of a link or a resource, or the project's for nil.
func (c *compiler) laid(own *calendar.Calendar) *Calendar {
	return c.calendars[cmp.Or(own, c.problem.Calendar)]
}

func (c *compiler) and(a, b *Calendar) *Calendar {
	if a == nil || b == nil || a == b {
		return a.And(b)
	}
	if c.both[[2]*Calendar{a, b}] == nil {
		c.both[[2]*Calendar{a, b}] = a.And(b)
	}
	return c.both[[2]*Calendar{a, b}]
}
