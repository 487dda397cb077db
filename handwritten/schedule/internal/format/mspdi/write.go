package mspdi

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

type writer struct {
	*outline.Outline
	calendars, tasks, resources, assignments []string
	// window is the time for which calendars are written out: the plan's, and a year more.
	window                 calendar.Span
	taskUIDs, resourceUIDs map[string]string
	calendarUIDs           map[*outline.Days]string
	err                    error
}

// Write writes a scheduled plan that has dates as MS Project XML.
func Write(out io.Writer, o *outline.Outline) error {
	extent, settings := o.Extent().Dates, o.RestatedConstraints()
	start := o.ProjectDays.First()
	if len(o.Rows) > 0 {
		start = min(start, max(extent.From, o.Clock.Start))
	}
	w := &writer{
		Outline: o, taskUIDs: numberTasks(o.Rows), resourceUIDs: map[string]string{}, calendarUIDs: map[*outline.Days]string{},
		window: calendar.Span{From: min(extent.From, o.Clock.Start).Midnight(), To: max(extent.To, o.Clock.Start).Midnight() + 366*calendar.Day},
	}
	w.calendarUID(o.ProjectDays)
	for _, name := range slices.Sorted(maps.Keys(w.Resources)) {
		w.addResource(name)
	}
	w.tasks = []string{tag("Task", fields("UID", "0", "ID", "0", "Name", o.Name, "OutlineLevel", "0", "Start", date(extent.From), "Finish", date(extent.To),
		"Duration", outline.ISODuration(float64(o.ProjectDays.Work(extent.From, extent.To))), "DurationFormat", whole(w.format(outline.Working)), "Summary", "1"))}
	for _, row := range o.Rows {
		w.addTask(row)
	}
	o.WarnIf(len(o.Constraints.Projects) > 0, "MS Project will not see the dates and weights of projects")
	o.WarnIf(o.Constraints.Deadline != nil, "MS Project will not see the deadline of the whole plan")
	head := []string{
		xml.Header, `<Project xmlns="http://schemas.microsoft.com/project">` + "\n",
		fields("SaveVersion", "14", "Name", o.Name, "Title", o.Name, "ScheduleFromStart", "1", "StartDate", date(start), "FinishDate", date(extent.To),
			"CalendarUID", "1", "MinutesPerDay", outline.Decimal(o.DaySeconds/calendar.Minute), "MinutesPerWeek", outline.Decimal(5*o.DaySeconds/calendar.Minute),
			"HonorConstraints", "1", "StatusDate", codec.Or(settings.StatusDate, "")),
		tag("ExtendedAttributes", tag("ExtendedAttribute", fields("FieldID", idField, "FieldName", "Text1", "Alias", idAlias))),
	}
	buffered := bufio.NewWriter(out)
	for _, part := range slices.Concat(head, section("Calendars", w.calendars), section("Tasks", w.tasks), section("Resources", w.resources),
		section("Assignments", w.assignments), []string{w.comment(projectComment{settings, date(start)}), "</Project>\n"}) {
		_, _ = buffered.WriteString(part) // Flush reports a failure
	}
	return cmp.Or(w.err, buffered.Flush())
}

func (w *writer) format(pace outline.Pace) int {
	switch pace {
	case outline.ElapsedDays:
		return formatDays + 1
	case outline.ElapsedHours:
		return formatHours + 1
	}
	return map[gen.TimeUnit]int{gen.TimeUnitDay: formatDays, gen.TimeUnitHour: formatHours, gen.TimeUnitMinute: formatMinutes}[w.Constraints.TimeUnitOrDefault()]
}

// numberTasks keeps the ids that can be UIDs, and numbers the other rows around them.
func numberTasks(rows []*outline.Row) map[string]string {
	uids, taken := map[string]string{}, map[int]bool{}
	for _, row := range rows {
		if number, err := strconv.Atoi(row.ID); err == nil && number > 0 && number < 1_000_000 && whole(number) == row.ID {
			uids[row.ID], taken[number] = row.ID, true
		}
	}
	next := 1
	for _, row := range rows {
		for ; uids[row.ID] == ""; next++ {
			uids[row.ID] = when(taken[next], "", whole(next))
		}
	}
	return uids
}

func (w *writer) addResource(name string) {
	const perHour = "2"
	resource, uid := w.Resources[name], whole(len(w.resources)+1)
	w.resourceUIDs[name] = uid
	w.WarnIf(resource.Skills != nil || resource.SetupTimes != nil, "the skills and setup times of resources are not exported", name)
	text := fields("UID", uid, "ID", uid, "Name", name, "Type", flag(w.Renews(name)), "MaxUnits", outline.Decimal(w.Capacity(name)))
	if resource.Rate != nil {
		text += fields("StandardRate", outline.Decimal(*resource.Rate/w.RatedHours(resource)), "StandardRateFormat", perHour)
	}
	if w.Renews(name) {
		base := w.calendarUID(w.ResourceDays(name))
		own := whole(len(w.calendars) + 1)
		w.calendars = append(w.calendars, tag("Calendar", fields("UID", own, "Name", name, "IsBaseCalendar", "0", "BaseCalendarUID", base)))
		text += fields("CalendarUID", own) + tag("AvailabilityPeriods", w.availability(name)...)
	}
	w.resources = append(w.resources, tag("Resource", text))
}

// availability is empty for a capacity that never changes.
func (w *writer) availability(name string) (periods []string) {
	steps := w.CapacitySteps(name)
	if steps[0].Dates.From > w.Clock.Start {
		steps = slices.Insert(steps, 0, outline.Level{})
	}
	for k := 0; k < len(steps) && len(steps) > 1; k++ {
		// These are MS Project's first and last times.
		from, to := when(k == 0, "1984-01-01T00:00:00", date(steps[k].Dates.From)), "2149-12-31T23:59:00"
		if k+1 < len(steps) {
			to = date(steps[k+1].Dates.From - calendar.Minute)
		}
		periods = append(periods, tag("AvailabilityPeriod", fields("AvailableFrom", from, "AvailableTo", to, "AvailableUnits", outline.Decimal(steps[k].Amount))))
	}
	return periods
}

// calendarUID writes a calendar out at its first use, as a week and the days of the window that differ from it.
func (w *writer) calendarUID(c *outline.Days) string {
	if uid, known := w.calendarUIDs[c]; known {
		return uid
	}
	days := make([][]calendar.Shift, (w.window.To-w.window.From)/calendar.Day)
	midnight := func(day int) calendar.Time { return w.window.From + calendar.Time(day)*calendar.Day }
	for i := range days {
		for _, span := range c.Spans(calendar.Span{From: midnight(i), To: midnight(i + 1)}) {
			days[i] = append(days[i], calendar.Shift{From: span.From - midnight(i), To: span.To - midnight(i)})
		}
	}
	var usual [7][]calendar.Shift
	var week [7]string
	for first := range usual {
		day := midnight(first).Weekday()
		usual[first] = commonest(days[first:])
		week[day] = tag("WeekDay", fields("DayType", whole(int(day)+1)), w.workingTimes(usual[first]))
	}
	var exceptions []string
	isOdd := func(day int) bool { return !slices.Equal(days[day], usual[day%7]) }
	for first, next := 0, 1; first < len(days); first, next = next, next+1 {
		if !isOdd(first) {
			continue
		}
		for next < len(days) && isOdd(next) && slices.Equal(days[next], days[first]) {
			next++
		}
		exceptions = append(exceptions, tag("Exception", tag("TimePeriod", fields("FromDate", date(midnight(first)), "ToDate", date(midnight(next)-calendar.Minute))),
			fields("Occurrences", whole(next-first), "Type", "1"), w.workingTimes(days[first])))
	}
	uid := whole(len(w.calendars) + 1)
	head := fields("UID", uid, "Name", when(uid == "1", "Standard", "Calendar "+uid), "IsBaseCalendar", "1", "BaseCalendarUID", "-1")
	w.calendarUIDs[c], w.calendars = uid, append(w.calendars, tag("Calendar", head, tag("WeekDays", week[:]...), tag("Exceptions", exceptions...)))
	return uid
}

// commonest finds the usual shifts of every seventh day, by a majority vote.
func commonest(days [][]calendar.Shift) (usual []calendar.Shift) {
	for i, lead := 0, 0; i < len(days); i += 7 {
		if lead == 0 {
			usual = days[i]
		}
		if lead--; slices.Equal(usual, days[i]) {
			lead += 2
		}
	}
	return usual
}

// workingTimes closes the shortest gaps of a day that has too many, and keeps its hours of work, its start and its end.
func (w *writer) workingTimes(exact []calendar.Shift) string {
	shifts := slices.Clone(exact)
	for len(shifts) > mostShifts {
		at := 1
		for i := 2; i < len(shifts)-1; i++ {
			if shifts[i].From-shifts[i-1].To < shifts[at].From-shifts[at-1].To {
				at = i
			}
		}
		shifts[at-1].To += shifts[at].To - shifts[at].From
		shifts = slices.Delete(shifts, at, at+1)
	}
	var times, comment string
	for _, shift := range shifts {
		times += tag("WorkingTime", fields("FromTime", shift.From.Clock().Format(time.TimeOnly), "ToTime", shift.To.Clock().Format(time.TimeOnly)))
	}
	if len(exact) > mostShifts {
		w.Warn("MS Project allows five periods of work in a day, so it will see some of them joined, with the same hours in all")
		comment = w.comment(exact)
	}
	return fields("DayWorking", flag(len(exact) > 0)) + tag("WorkingTimes", times) + comment
}
