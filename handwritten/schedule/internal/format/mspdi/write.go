package mspdi

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

type writer struct {
	*outline.Outline
	calendars, tasks, resources, assignments *node
	// window is the time for which calendars are written out: the plan's, and a year more.
	window       calendar.Span
	taskUIDs     map[*outline.Row]string
	resourceUIDs map[string]string
	calendarUIDs map[*outline.Days]string
	scratch      bytes.Buffer
	err          error
}

// Write writes a scheduled plan that has dates as MS Project XML.
func Write(out io.Writer, o *outline.Outline) error {
	extent, settings := o.Extent().Dates, o.RestatedConstraints()
	start := o.ProjectDays().First()
	if len(o.Rows) > 0 {
		start = min(start, max(extent.From, o.Clock.Start))
	}
	file := &node{name: `Project xmlns="http://schemas.microsoft.com/project"`}
	file.add("SaveVersion", "14", "Name", o.Name, "Title", o.Name, "ScheduleFromStart", "1", "StartDate", date(start), "FinishDate", date(extent.To),
		"CalendarUID", "1", "MinutesPerDay", outline.Decimal(o.DaySeconds/calendar.Minute), "MinutesPerWeek", outline.Decimal(5*o.DaySeconds/calendar.Minute),
		"HonorConstraints", "1", "StatusDate", *cmp.Or(settings.StatusDate, new("")))
	file.open("ExtendedAttributes").open("ExtendedAttribute").add("FieldID", idField, "FieldName", "Text1", "Alias", idAlias)
	w := &writer{
		Outline: o, calendars: file.open("Calendars"), tasks: file.open("Tasks"), resources: file.open("Resources"), assignments: file.open("Assignments"),
		window:   calendar.Span{From: min(extent.From, o.Clock.Start).Midnight(), To: max(extent.To, o.Clock.Start).Midnight() + 366*calendar.Day},
		taskUIDs: numberTasks(o.Rows), resourceUIDs: map[string]string{}, calendarUIDs: map[*outline.Days]string{},
	}
	w.calendarUID(o.ProjectDays())
	w.addResources()
	w.tasks.open("Task").add("UID", "0", "ID", "0", "Name", o.Name, "OutlineLevel", "0", "Start", date(extent.From), "Finish", date(extent.To),
		"Duration", outline.ISODuration(float64(o.ProjectDays().Work(extent.From, extent.To))), "DurationFormat", w.format(outline.Working), "Summary", "1")
	for i, row := range o.Rows {
		w.addTask(i+1, row)
	}
	if len(o.Constraints.Projects) > 0 {
		o.Warnings.Add("MS Project will not see the dates and weights of projects")
	}
	if o.Constraints.Deadline != nil {
		o.Warnings.Add("MS Project will not see the deadline of the whole plan")
	}
	if err := errors.Join(w.err, comment(file, projectComment{settings, date(start)})); err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	_, _ = buffered.WriteString(xml.Header) // Flush reports a failure
	file.write(buffered, "")
	return buffered.Flush()
}

func flag(set bool) string { return when(set, "1", "0") }

func when(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func whole[T int | int64 | float64](number T) string {
	return strconv.FormatInt(int64(math.Round(float64(number))), 10)
}

func date(t calendar.Time) string { return when(t == 0, "", t.String()) }

func money(amount float64) string { return when(amount == 0, "", outline.Decimal(amount*cents)) }

func (w *writer) format(pace outline.Pace) string {
	switch pace {
	case outline.ElapsedDays:
		return whole(formatDays + 1)
	case outline.ElapsedHours:
		return whole(formatHours + 1)
	}
	return whole(map[gen.TimeUnit]int{gen.TimeUnitDay: formatDays, gen.TimeUnitHour: formatHours, gen.TimeUnitMinute: formatMinutes}[w.Constraints.TimeUnitOrDefault()])
}

// numberTasks keeps the ids that can be UIDs, and numbers the other rows around them.
func numberTasks(rows []*outline.Row) map[*outline.Row]string {
	uids, taken := map[*outline.Row]string{}, map[int]bool{}
	for _, row := range rows {
		if number, err := strconv.Atoi(row.ID); err == nil && number > 0 && number < 1_000_000 && whole(number) == row.ID {
			uids[row], taken[number] = row.ID, true
		}
	}
	next := 1
	for _, row := range rows {
		for ; uids[row] == ""; next++ {
			uids[row] = when(taken[next], "", whole(next))
		}
	}
	return uids
}

func (w *writer) calendarUID(c *outline.Days) string {
	if uid, known := w.calendarUIDs[c]; known {
		return uid
	}
	d, uid := describe(c, w.window), whole(len(w.calendars.children)+1)
	out := w.calendars.open("Calendar").add("UID", uid, "Name", when(uid == "1", "Standard", "Calendar "+uid), "IsBaseCalendar", "1", "BaseCalendarUID", "-1")
	week, exceptions := out.open("WeekDays"), out.open("Exceptions")
	for day, shifts := range d.Week {
		w.addShifts(week.open("WeekDay").add("DayType", whole(day+1)), shifts)
	}
	for _, e := range d.Exceptions {
		exception := exceptions.open("Exception")
		exception.open("TimePeriod").add("FromDate", date(e.First), "ToDate", date(e.Last+calendar.Day-calendar.Minute))
		w.addShifts(exception.add("Occurrences", whole(int((e.Last-e.First)/calendar.Day)+1), "Type", "1"), e.Shifts)
	}
	w.calendarUIDs[c] = uid
	return uid
}

// addShifts closes the shortest gaps of a day that has too many, and keeps its hours of work, its start and its end.
func (w *writer) addShifts(day *node, exact []calendar.Shift) {
	times, shifts := day.add("DayWorking", flag(len(exact) > 0)).open("WorkingTimes"), slices.Clone(exact)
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
	for _, shift := range shifts {
		times.open("WorkingTime").add("FromTime", shift.From.Clock().Format(time.TimeOnly), "ToTime", shift.To.Clock().Format(time.TimeOnly))
	}
	if len(exact) > mostShifts {
		w.Warnings.Add("MS Project allows five periods of work in a day, so it will see some of them joined, with the same hours in all")
		w.err = errors.Join(w.err, comment(day, shiftsComment(exact)))
	}
}

func (w *writer) addResources() {
	for i, name := range slices.Sorted(maps.Keys(w.Resources)) {
		resource, uid := w.Resources[name], whole(i+1)
		out := w.resources.open("Resource").add("UID", uid, "ID", uid, "Name", name, "Type", flag(w.Renews(name)), "MaxUnits", outline.Decimal(w.Capacity(name)))
		if w.resourceUIDs[name] = uid; resource.Rate != nil {
			const perHour = "2"
			out.add("StandardRate", outline.Decimal(*resource.Rate/w.RatedHours(resource)), "StandardRateFormat", perHour)
		}
		if resource.Skills != nil || resource.SetupTimes != nil {
			w.Warnings.Add("the skills and setup times of resources are not exported", name)
		}
		if !w.Renews(name) {
			continue
		}
		base := w.calendarUID(w.ResourceDays(name))
		own := whole(len(w.calendars.children) + 1)
		w.calendars.open("Calendar").add("UID", own, "Name", name, "IsBaseCalendar", "0", "BaseCalendarUID", base)
		periods, steps := out.add("CalendarUID", own).open("AvailabilityPeriods"), w.CapacitySteps(name)
		if steps[0].Dates.From > w.Clock.Start {
			steps = slices.Insert(steps, 0, outline.Step{})
		}
		for k := 0; k < len(steps) && len(steps) > 1; k++ {
			// These are MS Project's first and last times.
			from, to := when(k == 0, "1984-01-01T00:00:00", date(steps[k].Dates.From)), "2149-12-31T23:59:00"
			if k+1 < len(steps) {
				to = date(steps[k+1].Dates.From - calendar.Minute)
			}
			periods.open("AvailabilityPeriod").add("AvailableFrom", from, "AvailableTo", to, "AvailableUnits", outline.Decimal(steps[k].Capacity))
		}
	}
}

// describe states a calendar inside a window of whole days as a week and the days that differ from it.
func describe(c *outline.Days, window calendar.Span) (d calendar.Definition) {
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
