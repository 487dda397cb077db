package planfile

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// maxRecurrenceDays bounds the days searched for the recurring exceptions of one file.
const maxRecurrenceDays = 10_000_000

// projectShifts are MS Project's hours for a working day that names none.
func projectShifts() []calendar.Shift {
	return []calendar.Shift{{From: 8 * calendar.Hour, To: 12 * calendar.Hour}, {From: 13 * calendar.Hour, To: 17 * calendar.Hour}}
}

func weekdaysOf(shifts []calendar.Shift) (week calendar.Week) {
	for day := time.Monday; day <= time.Friday; day++ {
		week[day] = shifts
	}
	return week
}

func (r *mspdiReader) readCalendars() {
	named := map[string]gen.Calendar{}
	for i := range r.file.Calendars {
		source := &r.file.Calendars[i]
		name := uniqueName(named, source.Name, source.UID)
		r.calendars[source.UID], r.calendarNames[source.UID], named[name] = source, name, gen.Calendar{}
	}
	for i := range r.file.Calendars {
		source := &r.file.Calendars[i]
		name := r.calendarNames[source.UID]
		r.place = fmt.Sprintf("calendar %.60q", name)
		c := gen.Calendar{Base: new(r.calendarNames[source.BaseCalendarUID])}
		if *c.Base == "" || slices.ContainsFunc(source.WeekDays, func(d xmlDay) bool { return d.DayType != "0" }) {
			setWeek(&c, r.week(source, 0))
		}
		addExceptions(&c, r.exceptions(source))
		named[name] = c
	}
	r.constraints.Calendars = named
	name, known := r.calendarNames[cmp.Or(r.file.CalendarUID, "1")]
	if r.constraints.Calendar = (&gen.Calendar{Base: &name}); !known {
		r.notes.add("the file lacks the project's calendar, so MS Project's standard week applies")
		setWeek(r.constraints.Calendar, weekdaysOf(projectShifts()))
	}
}

// calendarInEffect names the nearest calendar that changes anything.
func (r *mspdiReader) calendarInEffect(c *gen.Calendar) string {
	name := *cmp.Or(c, r.constraints.Calendar).Base
	for range maxOutlineDepth {
		own, known := r.constraints.Calendars[name]
		if !known || *own.Base == "" || own.WorkingDays != nil || len(own.Holidays)+len(own.Exceptions) > 0 {
			break
		}
		name = *own.Base
	}
	return name
}

func (r *mspdiReader) week(source *xmlCalendar, depth int) calendar.Week {
	week := weekdaysOf(projectShifts())
	if base := r.calendars[source.BaseCalendarUID]; base != nil && depth < 8 {
		week = r.week(base, depth+1)
	}
	for _, day := range source.WeekDays {
		if weekday, regular := r.weekday(day); regular {
			week[weekday] = r.shifts(day.DayWorking, day.WorkingTimes)
		}
	}
	return week
}

func (r *mspdiReader) weekday(day xmlDay) (weekday time.Weekday, regular bool) {
	code := r.number("DayType", day.DayType, 0)
	return time.Weekday(code - 1), code >= 1 && code <= 7
}

func (r *mspdiReader) shifts(working string, times *xmlShifts) (shifts []calendar.Shift) {
	if !isTrue(working) {
		return nil
	}
	for _, source := range cmp.Or(times, &xmlShifts{}).WorkingTime {
		if source.FromTime == "" && source.ToTime == "" {
			continue
		}
		shift, err := calendar.ParseShift(source.FromTime, source.ToTime)
		if err != nil {
			r.fail("%v", err)
		}
		shifts = append(shifts, shift)
	}
	if len(shifts) == 0 {
		return projectShifts()
	}
	return shifts
}

func (r *mspdiReader) period(source xmlPeriod, shifts []calendar.Shift) calendar.Exception {
	first, last := r.date("FromDate", source.FromDate), r.date("ToDate", source.ToDate)
	if first == 0 || last < first {
		r.fail("an exception runs from %q to %q", source.FromDate, source.ToDate)
	}
	return calendar.Exception{First: first.Midnight(), Last: last.Midnight(), Shifts: shifts}
}

func (r *mspdiReader) exceptions(source *xmlCalendar) (all []calendar.Exception) {
	for _, week := range cmp.Or(source.WorkWeeks, &xmlWorkWeeks{}).WorkWeek {
		for _, day := range week.WeekDays {
			if weekday, regular := r.weekday(day); regular {
				e := r.period(week.TimePeriod, r.shifts(day.DayWorking, day.WorkingTimes))
				e.Skip = [7]bool{true, true, true, true, true, true, true}
				e.Skip[weekday] = false
				all = append(all, e)
			}
		}
	}
	listed := cmp.Or(source.Exceptions, &xmlExceptions{}).Exception
	for _, exception := range listed {
		all = append(all, r.occurrences(exception)...)
	}
	// Older files have only these; newer ones repeat their exceptions here.
	for _, day := range source.WeekDays {
		if day.TimePeriod != nil && len(listed) == 0 {
			all = append(all, r.period(*day.TimePeriod, r.shifts(day.DayWorking, day.WorkingTimes)))
		}
	}
	return all
}

// occurrences lists the days of an exception. For one that recurs, its period is only their envelope.
func (r *mspdiReader) occurrences(source xmlException) (days []calendar.Exception) {
	envelope := r.period(source.TimePeriod, r.shifts(source.DayWorking, source.WorkingTimes))
	rule := recurrence{
		kind: int(r.number("Type", source.Type, 1)), period: max(int(r.number("Period", source.Period, 1)), 1),
		weekdays: int(r.number("DaysOfWeek", source.DaysOfWeek, 0)), month: int(r.number("Month", source.Month, 0)) + 1,
		monthDay: int(r.number("MonthDay", source.MonthDay, 1)), item: int(r.number("MonthItem", source.MonthItem, 0)),
		position: int(r.number("MonthPosition", source.MonthPosition, 0)),
	}
	if rule.kind < yearlyByDate || rule.kind > everyFewDays || rule.kind == everyFewDays && rule.period == 1 {
		return []calendar.Exception{envelope}
	}
	if r.recurrenceDays += int((envelope.Last - envelope.First) / calendar.Day); r.recurrenceDays > maxRecurrenceDays {
		r.fail("the recurring exceptions cover more than %d days", maxRecurrenceDays)
	}
	for day := envelope.First; day <= envelope.Last && r.err == nil; day += calendar.Day {
		if rule.falls(envelope.First, day) {
			days = append(days, calendar.Exception{First: day, Last: day, Shifts: envelope.Shifts})
		}
	}
	return days
}

// The values of an exception's Type.
const (
	yearlyByDate = iota + 2
	yearlyByPosition
	monthlyByDate
	monthlyByPosition
	weekly
	everyFewDays
)

type recurrence struct{ kind, period, weekdays, month, monthDay, item, position int }

func (r recurrence) falls(first, day calendar.Time) bool {
	from, date := first.Clock(), day.Clock()
	days := int((day - first) / calendar.Day)
	inMonth := ((date.Year()-from.Year())*12+int(date.Month()-from.Month()))%r.period == 0
	if r.kind <= yearlyByPosition {
		inMonth = int(date.Month()) == r.month
	}
	lastDay := time.Date(date.Year(), date.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
	switch r.kind {
	case everyFewDays:
		return days%r.period == 0
	case weekly:
		return r.weekdays&(1<<day.Weekday()) != 0 && (days+int(first.Weekday()))/7%r.period == 0
	case yearlyByDate, monthlyByDate:
		return inMonth && date.Day() == min(r.monthDay, lastDay)
	}
	if !inMonth || !r.counts(day.Weekday()) {
		return false
	}
	before, after := 0, 0
	for other := 1; other <= lastDay; other++ {
		switch counts := r.counts((day + calendar.Time(other-date.Day())*calendar.Day).Weekday()); {
		case counts && other < date.Day():
			before++
		case counts && other > date.Day():
			after++
		}
	}
	const last = 4
	return r.position == last && after == 0 || r.position < last && before == r.position
}

// counts reports whether a day is of the kind that MonthItem names.
func (r recurrence) counts(day time.Weekday) bool {
	weekend := day == time.Saturday || day == time.Sunday
	return r.item == 0 || r.item == 1 && !weekend || r.item == 2 && weekend || r.item == 3+int(day)
}
