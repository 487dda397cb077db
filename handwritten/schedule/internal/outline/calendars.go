package outline

import (
	"slices"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

func hoursOf(shifts []calendar.Shift) [][]string {
	hours := make([][]string, len(shifts))
	for i, shift := range shifts {
		from, to := shift.Hours()
		hours[i] = []string{from, to}
	}
	return hours
}

// SetWeek gives a request's calendar every day of a week.
func SetWeek(c *gen.Calendar, week calendar.Week) {
	usual := week.UsualShifts()
	c.WorkingDays = []string{}
	if len(usual) > 0 {
		c.Hours = hoursOf(usual)
	}
	for day, shifts := range week {
		name := calendar.WeekdayName(time.Weekday(day))
		if len(shifts) == 0 {
			continue
		}
		if c.WorkingDays = append(c.WorkingDays, name); !slices.Equal(shifts, usual) {
			if c.DayHours == nil {
				c.DayHours = map[string][][]string{}
			}
			c.DayHours[name] = hoursOf(shifts)
		}
	}
}

// AddExceptions gives a calendar days off, and days with other hours.
func AddExceptions(c *gen.Calendar, exceptions []calendar.Exception) {
	for _, e := range exceptions {
		var days []string
		for day, skip := range e.Skip {
			if !skip && e.Skip != [7]bool{} {
				days = append(days, calendar.WeekdayName(time.Weekday(day)))
			}
		}
		switch {
		case len(e.Shifts) > 0 || days != nil:
			c.Exceptions = append(c.Exceptions, gen.CalendarException{From: e.First.Date(), To: new(e.Last.Date()), Days: days, Hours: hoursOf(e.Shifts)})
		case e.First == e.Last:
			c.Holidays = append(c.Holidays, gen.HolidayString(e.First.Date()))
		default:
			c.Holidays = append(c.Holidays, gen.HolidayString(e.First.Date()+"/"+e.Last.Date()))
		}
	}
}

// MondayToFriday returns a week with those shifts.
func MondayToFriday(shifts ...calendar.Shift) (week calendar.Week) {
	for day := time.Monday; day <= time.Friday; day++ {
		week[day] = shifts
	}
	return week
}

// Clock turns the plan's times into dates.
type Clock = request.Clock

// StartClock reads the calendars, once the start date, the constraints and the resources are in place.
func (o *Outline) StartClock() (err error) {
	o.Clock, err = request.NewClock(&o.Constraints, o.Resources)
	return err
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
