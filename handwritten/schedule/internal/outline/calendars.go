package outline

import (
	"slices"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

func hoursOf(shifts []calendar.Shift) [][]string {
	hours := make([][]string, len(shifts))
	for i, shift := range shifts {
		from, to := shift.Hours()
		hours[i] = []string{from, to}
	}
	return hours
}

// SetDay gives a request's calendar its own hours on one day of the week.
func SetDay(c *gen.Calendar, day time.Weekday, shifts []calendar.Shift) {
	if c.DayHours == nil {
		c.DayHours = map[string][][]string{}
	}
	c.DayHours[calendar.WeekdayName(day)] = hoursOf(shifts)
}

// SetWeek gives a calendar every day of a week.
func SetWeek(c *gen.Calendar, week calendar.Week) {
	usual := week.UsualShifts()
	c.WorkingDays, c.Hours = []string{}, pick(len(usual) > 0, hoursOf(usual), nil)
	for day, shifts := range week {
		if len(shifts) == 0 {
			continue
		}
		if c.WorkingDays = append(c.WorkingDays, calendar.WeekdayName(time.Weekday(day))); !slices.Equal(shifts, usual) {
			SetDay(c, time.Weekday(day), shifts)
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
