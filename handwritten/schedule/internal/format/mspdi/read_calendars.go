package mspdi

import (
	"cmp"
	"maps"
	"slices"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// What the calendars of one file may come to: the days searched for recurring exceptions, and all exceptions and shifts.
const maxRecurrenceDays, maxExceptions = 10_000_000, 500_000

// standardShifts are MS Project's hours for a working day that names none.
func standardShifts() []calendar.Shift {
	return []calendar.Shift{{From: 8 * calendar.Hour, To: 12 * calendar.Hour}, {From: 13 * calendar.Hour, To: 17 * calendar.Hour}}
}

func (r *reader) readCalendars() {
	named, weeks := map[string]gen.Calendar{}, map[string]map[time.Weekday][]calendar.Shift{}
	for source := range r.file.Child("Calendars").All("Calendar") {
		uid := source.Get("UID")
		name := outline.UniqueName(named, source.Get("Name"), uid)
		r.At("calendar %.60q", name)
		r.calendarNames[uid], r.calendarBases[uid], named[name], weeks[uid] = name, source.Get("BaseCalendarUID"), r.readExceptions(source), r.weekdays(source)
		if !r.Within(len(named), 10*gen.LimitCalendars, "calendars") {
			return
		}
	}
	for uid, name := range r.calendarNames {
		c := named[name]
		if c.Base = new(r.calendarNames[r.calendarBases[uid]]); *c.Base == "" || len(weeks[uid]) > 0 {
			outline.SetWeek(&c, r.week(weeks, uid, 0))
		}
		named[name] = c
	}
	name, known := r.calendarNames[cmp.Or(r.file.Get("CalendarUID"), "1")]
	if r.Constraints.Calendars, r.Constraints.Calendar = named, (&gen.Calendar{Base: &name}); !known {
		r.Warnings.Add("the file lacks the project's calendar, so MS Project's standard week applies")
		outline.SetWeek(r.Constraints.Calendar, outline.MondayToFriday(standardShifts()...))
	}
}

// week lays a calendar's own days over those of its bases.
func (r *reader) week(weeks map[string]map[time.Weekday][]calendar.Shift, uid string, depth int) calendar.Week {
	week := outline.MondayToFriday(standardShifts()...)
	if base := r.calendarBases[uid]; weeks[base] != nil && depth < 8 {
		week = r.week(weeks, base, depth+1)
	}
	for day, shifts := range weeks[uid] {
		week[day] = shifts
	}
	return week
}

// calendarInEffect names the nearest calendar that changes anything.
func (r *reader) calendarInEffect(c *gen.Calendar) string {
	name := *cmp.Or(c, r.Constraints.Calendar).Base
	for range outline.MaxDepth {
		own, known := r.Constraints.Calendars[name]
		if !known || *own.Base == "" || own.WorkingDays != nil || len(own.Holidays)+len(own.Exceptions) > 0 {
			break
		}
		name = *own.Base
	}
	return name
}

// weekdays returns the days that a calendar or a work week defines.
func (r *reader) weekdays(source element) map[time.Weekday][]calendar.Shift {
	days := map[time.Weekday][]calendar.Shift{}
	for day := range source.Child("WeekDays").All("WeekDay") {
		if code := r.number(day, "DayType", 0); code >= 1 && code <= 7 {
			days[time.Weekday(code-1)] = r.shifts(day)
		}
	}
	return days
}

func (r *reader) spend(count int) bool {
	r.exceptions += count
	return r.Within(r.exceptions, maxExceptions, "exceptions and shifts in its calendars")
}

func (r *reader) shifts(day element) (shifts []calendar.Shift) {
	var exact shiftsComment
	if !is(day, "DayWorking") || readComment(r, day, &exact) && r.spend(len(exact)) {
		return exact
	}
	for source := range day.Child("WorkingTimes").All("WorkingTime") {
		if from, to := source.Get("FromTime"), source.Get("ToTime"); from+to != "" && r.spend(1) {
			shift, err := calendar.ParseShift(from, to)
			if shifts = append(shifts, shift); err != nil {
				r.Fail("%v", err)
			}
		}
	}
	if len(shifts) == 0 {
		return standardShifts()
	}
	return shifts
}

func (r *reader) period(source element, shifts []calendar.Shift) calendar.Exception {
	from, to := source.Child("TimePeriod").Get("FromDate"), source.Child("TimePeriod").Get("ToDate")
	first, last := r.Date("FromDate", from), r.Date("ToDate", to)
	if first == 0 || last < first {
		r.Fail("an exception runs from %.40q to %.40q", from, to)
	}
	return calendar.Exception{First: first.Midnight(), Last: last.Midnight(), Shifts: shifts}
}

func (r *reader) readExceptions(source element) (c gen.Calendar) {
	var weeks, plain []calendar.Exception
	for week := range source.Child("WorkWeeks").All("WorkWeek") {
		days := r.weekdays(week)
		for _, day := range slices.Sorted(maps.Keys(days)) {
			e := r.period(week, days[day])
			e.Skip = [7]bool{true, true, true, true, true, true, true}
			if e.Skip[day] = false; r.spend(1) {
				weeks = append(weeks, e)
			}
		}
	}
	var rules []recurrence
	for exception := range source.Child("Exceptions").All("Exception") {
		if rule := r.recurrence(exception); r.spend(1) && rule.recurs() {
			rules = append(rules, rule)
		} else if r.Err == nil {
			plain = append(plain, rule.Exception)
		}
	}
	// Older files have only these; newer ones repeat their exceptions here.
	isOld := len(rules)+len(plain) == 0
	for day := range source.Child("WeekDays").All("WeekDay") {
		if isOld && day.Child("TimePeriod").Exists() && r.spend(1) {
			plain = append(plain, r.period(day, r.shifts(day)))
		}
	}
	outline.AddExceptions(&c, slices.Concat(weeks, r.occurrences(rules, plain), plain))
	return c
}

// occurrences lists the days of the rules. A plain exception outranks them, and a rarer rule a more frequent one.
func (r *reader) occurrences(rules []recurrence, plain []calendar.Exception) (days []calendar.Exception) {
	slices.SortStableFunc(rules, func(a, b recurrence) int { return a.kind - b.kind })
	taken := map[calendar.Time]bool{}
	for _, rule := range rules {
		if r.recurrenceDays += int((rule.Last-rule.First)/calendar.Day) + 1; r.recurrenceDays > maxRecurrenceDays {
			r.Fail("the recurring exceptions cover more than %d days", maxRecurrenceDays)
		}
		for day := rule.First; day <= rule.Last && r.Err == nil; day += calendar.Day {
			if taken[day] || !rule.falls(day) {
				continue
			}
			r.recurrenceDays += len(plain) / 100
			if taken[day] = true; r.spend(1+len(rule.Shifts)) && !slices.ContainsFunc(plain, func(e calendar.Exception) bool { return e.First <= day && day <= e.Last }) {
				days = append(days, calendar.Exception{First: day, Last: day, Shifts: rule.Shifts})
			}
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

// recurrence is an exception. If it recurs, its days are only the envelope of its occurrences.
type recurrence struct {
	calendar.Exception
	kind, period, weekdays, month, monthDay, item, position int
}

func (r *reader) recurrence(source element) recurrence {
	number := func(field string, fallback float64) int { return int(r.number(source, field, fallback)) }
	return recurrence{
		r.period(source, r.shifts(source)), number("Type", 1), max(number("Period", 1), 1), number("DaysOfWeek", 0),
		number("Month", 0) + 1, number("MonthDay", 1), number("MonthItem", 0), number("MonthPosition", 0),
	}
}

func (r recurrence) recurs() bool {
	return r.kind >= yearlyByDate && r.kind < everyFewDays || r.kind == everyFewDays && r.period > 1
}

func (r recurrence) falls(day calendar.Time) bool {
	from, date := r.First.Clock(), day.Clock()
	days := int((day - r.First) / calendar.Day)
	inMonth := ((date.Year()-from.Year())*12+int(date.Month()-from.Month()))%r.period == 0
	if r.kind <= yearlyByPosition {
		inMonth = int(date.Month()) == r.month
	}
	lastDay := time.Date(date.Year(), date.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
	switch r.kind {
	case everyFewDays:
		return days%r.period == 0
	case weekly:
		return r.weekdays&(1<<day.Weekday()) != 0 && (days+int(r.First.Weekday()))/7%r.period == 0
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
