package request

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// readWeek lays a calendar's days and hours over those that it inherits.
func readWeek(source *gen.Calendar, week calendar.Week) (calendar.Week, error) {
	usual, hoursErr := readShifts(source.Hours)
	if source.Hours == nil {
		if usual = week.UsualShifts(); usual == nil {
			usual = calendar.Standard().Week.UsualShifts()
		}
	}
	working, daysErr := readDays(source.WorkingDays)
	if err := cmp.Or(about("hours", hoursErr), about("working_days", daysErr)); err != nil {
		return week, err
	}
	for day, inherited := range week {
		switch {
		case source.WorkingDays != nil && !working[day]:
			week[day] = nil
		case working[day] && inherited == nil, source.Hours != nil && inherited != nil:
			week[day] = usual
		}
	}
	for name, hours := range sorted(source.DayHours) {
		day, err := calendar.ParseWeekday(name)
		if err == nil {
			week[day], err = readShifts(hours)
		}
		if err != nil {
			return week, about("day_hours", err)
		}
	}
	return week, nil
}

func readDays(names []string) (days [7]bool, err error) {
	for _, name := range names {
		day, err := calendar.ParseWeekday(name)
		if err != nil {
			return days, err
		}
		days[day] = true
	}
	return days, nil
}

func readShifts(hours [][]string) (shifts []calendar.Shift, err error) {
	for _, pair := range hours {
		shift, err := calendar.ParseShift(pair[0], pair[1])
		if err != nil {
			return nil, err
		}
		shifts = append(shifts, shift)
	}
	return shifts, nil
}

// readExceptions puts the longest ranges first, so that a shorter one wins; of equal ones, a holiday.
func readExceptions(source *gen.Calendar) (all []calendar.Exception, err error) {
	if len(source.RemoveHolidays) > 0 {
		return nil, errors.New("remove_holidays takes days back from a stored calendar, in replan_schedule; here, leave them out of holidays")
	}
	for i, exception := range source.Exceptions {
		e, err := readException(exception)
		if err != nil {
			return nil, fmt.Errorf("exceptions[%d]: %w", i, err)
		}
		all = append(all, e)
	}
	for i, holiday := range source.Holidays {
		e, err := holidayDates(holiday).read()
		if err != nil {
			return nil, fmt.Errorf("holidays[%d]: %w", i, err)
		}
		all = append(all, e)
	}
	slices.SortStableFunc(all, func(a, b calendar.Exception) int { return cmp.Compare(b.Last-b.First, a.Last-a.First) })
	return all, nil
}

func readException(source gen.CalendarException) (calendar.Exception, error) {
	e, datesErr := exceptionDates(source).read()
	days, daysErr := readDays(source.Days)
	shifts, hoursErr := readShifts(source.Hours)
	for day, applies := range days {
		e.Skip[day] = source.Days != nil && !applies
	}
	e.Shifts = shifts
	return e, cmp.Or(datesErr, daysErr, hoursErr)
}

// dateRange is days as a request spells them, with both ends included.
type dateRange struct{ from, to string }

func exceptionDates(e gen.CalendarException) dateRange {
	return dateRange{e.From, codec.Or(e.To, e.From)}
}

func holidayDates(holiday gen.Holiday) dateRange {
	switch h := holiday.(type) {
	case gen.HolidayString:
		for _, separator := range []string{"/", "..", " to ", " - ", "--", "–"} {
			if from, to, found := strings.Cut(string(h), separator); found && len(from) >= len("2006-01-02") {
				return dateRange{from, to}
			}
		}
		return dateRange{string(h), string(h)}
	case gen.HolidayArray:
		return dateRange{h[0], h[1]}
	case *gen.HolidayRange:
		first := cmp.Or(h.From, h.Start, h.Date, new(""))
		return dateRange{*first, *cmp.Or(h.To, h.End, first)}
	}
	return dateRange{}
}

func (r dateRange) read() (e calendar.Exception, err error) {
	first, _, firstErr := calendar.ParseTime(r.from, nil)
	last, _, lastErr := calendar.ParseTime(r.to, nil)
	switch err := cmp.Or(firstErr, lastErr); {
	case err != nil:
		return e, err
	case last < first:
		return e, fmt.Errorf("the range from %s to %s ends before it starts", r.from, r.to)
	case first != first.Midnight():
		return e, errors.New("give whole days, as 2026-12-24; for part of a day, give its working hours in exceptions")
	}
	return calendar.Exception{First: first, Last: last.Midnight()}, nil
}

// isLikelyTwelveHour reports whether a shift such as 09:00 to 5:00 more likely ends in the afternoon than on the next day.
func isLikelyTwelveHour(shift calendar.Shift) bool {
	return shift.To > calendar.Day && shift.From <= 13*calendar.Hour && shift.To-shift.From < calendar.Day
}
