package planfile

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

// setWeek gives a request's calendar every day of a week.
func setWeek(c *gen.Calendar, week calendar.Week) {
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

func addExceptions(c *gen.Calendar, exceptions []calendar.Exception) {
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

// describe states a calendar inside a window of whole days as a week and the days that differ from it.
func describe(c *calendar.Calendar, window calendar.Span) (d calendar.Definition) {
	days := make([][]calendar.Shift, (window.To-window.From)/calendar.Day)
	for i := range days {
		midnight := window.From + calendar.Time(i)*calendar.Day
		for _, span := range c.Spans(calendar.Span{From: midnight, To: midnight + calendar.Day}) {
			days[i] = append(days[i], calendar.Shift{From: span.From - midnight, To: span.To - midnight})
		}
	}
	for first := range min(7, len(days)) {
		// A majority vote finds the usual shifts of each weekday.
		var usual []calendar.Shift
		for i, lead := first, 0; i < len(days); i += 7 {
			if lead == 0 {
				usual = days[i]
			}
			if lead--; slices.Equal(usual, days[i]) {
				lead += 2
			}
		}
		d.Week[(window.From + calendar.Time(first)*calendar.Day).Weekday()] = usual
	}
	for i, shifts := range days {
		midnight, last := window.From+calendar.Time(i)*calendar.Day, len(d.Exceptions)-1
		switch {
		case slices.Equal(shifts, d.Week[midnight.Weekday()]):
		case last >= 0 && d.Exceptions[last].Last == midnight-calendar.Day && slices.Equal(shifts, d.Exceptions[last].Shifts):
			d.Exceptions[last].Last = midnight
		default:
			d.Exceptions = append(d.Exceptions, calendar.Exception{First: midnight, Last: midnight, Shifts: shifts})
		}
	}
	return d
}
