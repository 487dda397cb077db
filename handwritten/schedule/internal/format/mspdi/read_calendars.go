package mspdi

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// What the calendars of one file may come to: the days searched for recurring exceptions, and all exceptions and shifts.
const maxRecurrenceDays, maxExceptions = 10_000_000, 500_000

// standardShifts are MS Project's hours for a working day that names none.
var standardShifts = []calendar.Shift{{From: 8 * calendar.Hour, To: 12 * calendar.Hour}, {From: 13 * calendar.Hour, To: 17 * calendar.Hour}}

func (r *reader) readCalendars() {
	all := r.each(r.file.Child("Calendars"), "Calendar")
	for source := range all {
		r.NameCalendar(source.Get("UID"), source.Get("Name"))
	}
	for source := range all {
		name := r.CalendarNames[source.Get("UID")]
		r.At("calendar %.60q", name)
		c, week := gen.Calendar{Base: new(r.CalendarNames[source.Get("BaseCalendarUID")])}, calendar.MondayToFriday(standardShifts...)
		outline.AddExceptions(&c, r.exceptions(source))
		for day, shifts := range r.weekdays(source) {
			if week[day] = shifts; *c.Base != "" {
				outline.SetDay(&c, day, shifts)
			}
		}
		if *c.Base == "" {
			outline.SetWeek(&c, week)
		}
		r.Constraints.Calendars[name] = c
	}
	if r.Constraints.Calendar = r.Calendar(cmp.Or(r.file.Get("CalendarUID"), "1")); r.Constraints.Calendar == nil {
		r.Warn("the file lacks the project's calendar, so MS Project's standard week applies")
		r.Constraints.Calendar = &gen.Calendar{Base: new("")}
		outline.SetWeek(r.Constraints.Calendar, calendar.MondayToFriday(standardShifts...))
	}
}

// calendarInEffect names the nearest calendar that changes anything.
func (r *reader) calendarInEffect(c *gen.Calendar) string {
	name := *cmp.Or(c, r.Constraints.Calendar).Base
	for range outline.MaxDepth {
		own, known := r.Constraints.Calendars[name]
		if !known || codec.Or(own.Base, "") == "" || len(own.DayHours)+len(own.Holidays)+len(own.Exceptions) > 0 {
			break
		}
		name = *own.Base
	}
	return name
}

// weekdays yields the days that a calendar or a work week defines.
func (r *reader) weekdays(source element) iter.Seq2[time.Weekday, []calendar.Shift] {
	return func(yield func(time.Weekday, []calendar.Shift) bool) {
		for day := range r.each(source.Child("WeekDays"), "WeekDay") {
			if code := r.Number(day, "DayType", 0); code >= 1 && code <= 7 && !yield(time.Weekday(code-1), r.shifts(day)) {
				return
			}
		}
	}
}

func (r *reader) spend(count int) bool {
	return r.Count(count, maxExceptions, "exceptions and shifts in its calendars")
}

func (r *reader) shifts(day element) (shifts []calendar.Shift) {
	if !outline.Is(day, "DayWorking") || r.readComment(day, &shifts) && r.spend(len(shifts)) {
		return shifts
	}
	for source := range r.each(day.Child("WorkingTimes"), "WorkingTime") {
		if source.Get("FromTime")+source.Get("ToTime") != "" && r.spend(1) {
			shifts = append(shifts, r.Shift(source, "FromTime", "ToTime"))
		}
	}
	if len(shifts) == 0 {
		return standardShifts
	}
	return shifts
}

func (r *reader) period(source element, shifts []calendar.Shift) calendar.Exception {
	period := source.Child("TimePeriod")
	first, last := r.Date(period, "FromDate"), r.Date(period, "ToDate")
	if r.spend(1) && (first == 0 || last < first) {
		r.Fail("an exception runs from %.40q to %.40q", period.Get("FromDate"), period.Get("ToDate"))
	}
	return calendar.Exception{First: first.Midnight(), Last: last.Midnight(), Shifts: shifts}
}

func (r *reader) exceptions(source element) []calendar.Exception {
	var weeks, plain []calendar.Exception
	for week := range r.each(source.Child("WorkWeeks"), "WorkWeek") {
		for day, shifts := range r.weekdays(week) {
			e := r.period(week, shifts)
			e.Skip = [7]bool{true, true, true, true, true, true, true}
			e.Skip[day] = false
			weeks = append(weeks, e)
		}
	}
	var recurring []element
	for e := range r.each(source.Child("Exceptions"), "Exception") {
		if kind := r.Number(e, "Type", 1); kind >= yearlyByDate && kind < everyFewDays || kind == everyFewDays && r.Number(e, "Period", 1) >= 2 {
			recurring = append(recurring, e)
		} else {
			plain = append(plain, r.period(e, r.shifts(e)))
		}
	}
	// Older files have only these; newer ones repeat their exceptions here.
	isOld := len(recurring)+len(plain) == 0
	for day := range r.each(source.Child("WeekDays"), "WeekDay") {
		if isOld && day.Child("TimePeriod").Exists() {
			plain = append(plain, r.period(day, r.shifts(day)))
		}
	}
	return slices.Concat(weeks, r.occurrences(recurring, plain), plain)
}

// occurrences lists the days of recurring exceptions. A plain exception outranks them, and a rarer rule a more frequent one.
func (r *reader) occurrences(recurring []element, plain []calendar.Exception) (days []calendar.Exception) {
	slices.SortStableFunc(recurring, func(a, b element) int { return strings.Compare(a.Get("Type"), b.Get("Type")) })
	taken := map[calendar.Time]bool{}
	for source := range outline.Each(r.Reader, slices.Values(recurring)) {
		envelope := r.period(source, r.shifts(source))
		if r.recurrenceDays += int((envelope.Last-envelope.First)/calendar.Day) + 1; r.recurrenceDays > maxRecurrenceDays {
			r.Fail("the recurring exceptions cover more than %d days", maxRecurrenceDays)
		}
		for _, date := range r.recurrences(source, envelope) {
			day := calendar.FromClock(date)
			r.recurrenceDays += len(plain) / 100
			if !taken[day] && r.spend(1+len(envelope.Shifts)) && !slices.ContainsFunc(plain, func(e calendar.Exception) bool { return e.First <= day && day <= e.Last }) {
				days = append(days, calendar.Exception{First: day, Last: day, Shifts: envelope.Shifts})
			}
			taken[day] = true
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

// recurrences lists the days of one exception, by way of an iCalendar rule.
func (r *reader) recurrences(source element, envelope calendar.Exception) []time.Time {
	number := func(field string, least, most float64) int {
		return int(min(max(r.Number(source, field, least), least), most))
	}
	// The library takes time in proportion to the period, of which one longer than the envelope changes nothing.
	days := float64((envelope.Last-envelope.First)/calendar.Day) + 2
	rule := rrule.ROption{Freq: rrule.MONTHLY, Interval: number("Period", 1, days), Dtstart: envelope.First.Clock(), Until: envelope.Last.Clock(), Wkst: rrule.SU}
	// These have a bit for each day of the week, from Sunday. MonthItem names any day, a working day, a day of the weekend, or one day.
	weekdays, monthItems := 0, [...]int{0b1111111, 0b0111110, 0b1000001, 1, 2, 4, 8, 16, 32, 64}
	kind := number("Type", yearlyByDate, everyFewDays)
	switch kind {
	case everyFewDays:
		rule.Freq = rrule.DAILY
	case weekly:
		rule.Freq, weekdays = rrule.WEEKLY, number("DaysOfWeek", 0, 127)
	case yearlyByDate, monthlyByDate:
		// A month that is too short has it on its last day.
		rule.Bymonthday, rule.Bysetpos = []int{number("MonthDay", 1, 31), -1}, []int{1}
	default:
		weekdays, rule.Bysetpos = monthItems[number("MonthItem", 0, 9)], []int{[...]int{1, 2, 3, 4, -1}[number("MonthPosition", 0, 4)]}
	}
	if kind <= yearlyByPosition {
		rule.Freq, rule.Interval, rule.Bymonth = rrule.YEARLY, 1, []int{number("Month", 0, 11) + 1}
	}
	for bit, day := range [...]rrule.Weekday{rrule.SU, rrule.MO, rrule.TU, rrule.WE, rrule.TH, rrule.FR, rrule.SA} {
		if weekdays&(1<<bit) != 0 {
			rule.Byweekday = append(rule.Byweekday, day)
		}
	}
	series, err := rrule.NewRRule(rule)
	if !r.OK(err) || kind == weekly && weekdays == 0 {
		return nil
	}
	return series.All()
}
