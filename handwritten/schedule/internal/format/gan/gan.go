// Package gan reads GanttProject's files. Start at [Read].
package gan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/internal/xmltree"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

const maxDaysOff = 50_000

type element = xmltree.Element

type task struct {
	*outline.Row
	source element
	// driven is set if a link holds it, where otherwise it stays on its own date.
	driven bool
}

type reader struct {
	*outline.Outline
	outline.Fields
	file  element
	tasks []*task
	byID  map[string]*task
	// names are the resources', by id.
	names map[string]string
}

// Read fills an outline from a <project>. GanttProject counts whole days, which get the standard hours.
func Read(o *outline.Outline, file xmltree.Element, in *gen.ImportScheduleInput) error {
	r := &reader{Outline: o, file: file, byID: map[string]*task{}, names: map[string]string{}}
	o.Name, o.Constraints.LevelResources = file.Attribute("name"), new(false)
	err := r.Steps(func() { r.readTasks(file.Child("tasks"), "") }, r.readCalendar, r.readLinks, r.readResources, r.readDates)
	o.FitCapacities(in.LevelResources != nil && *in.LevelResources)
	return err
}

func (r *reader) number(source element, attribute string, fallback float64) float64 {
	return r.Number(attribute, source.Attribute(attribute), fallback)
}

func (r *reader) date(source element, attribute string) calendar.Time {
	return r.Date(attribute, source.Attribute(attribute))
}

func (r *reader) seconds(source element) float64 {
	if outline.IsTrue(source.Attribute("meeting")) {
		return 0
	}
	return max(r.number(source, "duration", 0), 0) * r.DaySeconds
}

var priorities = map[string]float64{"3": -2, "0": -1, "2": 1, "4": 2}

func (r *reader) readTasks(parent element, parentID string) {
	for source := range parent.All("task") {
		t := &task{source: source, Row: &outline.Row{
			ID: source.Attribute("id"), Name: strings.TrimSpace(source.Attribute("name")), Parent: parentID, Notes: source.Get("notes"),
			Summary: source.Child("task").Exists(), Priority: priorities[source.Attribute("priority")],
		}}
		if r.At("%s, task %.60q", source, t.Name); t.ID == "" || r.byID[t.ID] != nil {
			r.Fail("its id is missing or used twice")
		}
		if t.Seconds, t.Dates.From = r.seconds(source), r.date(source, "start"); !r.Within(len(r.tasks)+1, gen.LimitActivities, "tasks") {
			return
		}
		if source.Child("customproperty").Exists() {
			r.Warnings.Add(outline.NotCarried, "custom fields")
		}
		if source.Attribute("webLink") != "" {
			r.Warnings.Add(outline.NotCarried, "hyperlinks")
		}
		r.tasks, r.Rows, r.byID[t.ID] = append(r.tasks, t), append(r.Rows, t.Row), t
		r.readTasks(source, t.ID)
	}
}

func (r *reader) readCalendar() {
	var first *string
	last := calendar.Time(0)
	for _, t := range r.tasks {
		first, last = outline.Sooner(first, t.Dates.From), max(last, t.Dates.From)
	}
	c, source := &r.Constraints, r.file.Child("calendars")
	if c.StartDate = cmp.Or(first, c.StartDate); c.StartDate == nil {
		return
	}
	days, types := []calendar.Shift{{From: 9 * calendar.Hour, To: 17 * calendar.Hour}}, source.Child("day-types")
	week := outline.MondayToFriday(days...)
	for day := range week {
		switch off := types.Child("default-week").Attribute(calendar.WeekdayName(time.Weekday(day))); {
		case off == "0", outline.IsTrue(types.Child("only-show-weekends").Attribute("value")):
			week[day] = days
		case off == "1":
			week[day] = nil
		}
	}
	c.Calendar, c.HoursPerDay = &gen.Calendar{}, new(r.DaySeconds/calendar.Hour)
	outline.SetWeek(c.Calendar, week)
	r.readHolidays(source, days, r.Date("start", *c.StartDate).Clock().Year(), max(last.Clock().Year(), time.Now().Year())+10)
}

// readHolidays lays those that have no year on the years from first to last.
func (r *reader) readHolidays(source element, days []calendar.Shift, first, last int) {
	var exceptions []calendar.Exception
	for day := range source.All("date") {
		r.At("%s", day)
		kind, year := day.Attribute("type"), int(r.number(day, "year", 0))
		month, number := time.Month(r.number(day, "month", 1)), int(r.number(day, "date", 1))
		for y := cmp.Or(year, first); y <= cmp.Or(year, last) && kind != "NEUTRAL" && r.Within(len(exceptions), maxDaysOff, "holidays"); y++ {
			date := time.Date(y, month, number, 0, 0, 0, 0, time.UTC)
			e := calendar.Exception{First: calendar.FromClock(date), Last: calendar.FromClock(date)}
			if kind == "WORKING_DAY" {
				e.Shifts = days
			}
			if date.Day() == number {
				exceptions = append(exceptions, e)
			}
		}
	}
	outline.AddExceptions(r.Constraints.Calendar, exceptions)
}

var linkTypes = map[string]outline.LinkType{"1": outline.SS, "2": outline.FS, "3": outline.FF, "4": outline.SF}

// readLinks goes by the successors, which each task lists.
func (r *reader) readLinks() {
	count := 0
	for _, t := range r.tasks {
		for source := range t.source.All("depend") {
			r.At("%s", source)
			to := r.byID[source.Attribute("id")]
			if count++; to == nil {
				r.Warnings.Add("links to tasks that are not in the file were left out", t.ID)
			} else if r.Within(count, outline.MaxLinks, "links") {
				to.AddLink(outline.Link{From: t.ID, Type: linkTypes[source.Attribute("type")], Lag: r.number(source, "difference", 0) * r.DaySeconds})
				to.driven = to.driven || source.Attribute("hardness") != "Rubber"
			}
		}
	}
}

func (r *reader) readResources() {
	for source := range r.file.Child("resources").All("resource") {
		r.At("%s", source)
		name := outline.UniqueName(r.Resources, source.Attribute("name"), source.Attribute("id"))
		if r.Within(len(r.Resources), gen.LimitActivities, "resources") {
			r.names[source.Attribute("id")], r.Resources[name] = name, gen.Resource{Rate: outline.Optional(max(r.number(source.Child("rate"), "value", 0), 0))}
		}
	}
	for source := range r.file.Child("allocations").All("allocation") {
		if t, name := r.byID[source.Attribute("task-id")], r.names[source.Attribute("resource-id")]; t != nil && name != "" {
			r.At("%s", source)
			t.Demand(name, outline.RoundAmount(r.number(source, "load", 100)/100))
		}
	}
	count := 0
	for source := range r.file.Child("vacations").All("vacation") {
		if count++; !r.Within(count, maxDaysOff, "vacations") {
			return
		}
		r.At("%s", source)
		// Its end is the first day back.
		name, from, back := r.names[source.Attribute("resourceid")], r.date(source, "start"), r.date(source, "end")
		if resource := r.Resources[name]; name != "" && from != 0 && back > from {
			resource.Calendar = cmp.Or(resource.Calendar, &gen.Calendar{})
			outline.AddExceptions(resource.Calendar, []calendar.Exception{{First: from, Last: back - calendar.Day}})
			r.Resources[name] = resource
		}
	}
}

// readDates reads what takes the calendar to understand: ends, progress and the baseline.
func (r *reader) readDates() {
	// A fault in the calendar is the planner's to report.
	if r.Constraints.StartDate == nil || r.StartClock() != nil {
		return
	}
	days := r.Clock.Project
	for _, t := range r.tasks {
		if t.Summary || t.Dates.From == 0 {
			continue
		}
		r.At("%s, task %.60q", t.source, t.Name)
		if t.Dates.To = days.Add(t.Dates.From, int64(t.Seconds)); !t.driven && t.Dates.From > r.Clock.Start {
			t.StartNoEarlier(t.Dates.From)
		}
		if t.source.Attribute("thirdDate-constraint") == "1" {
			t.StartNoEarlier(r.date(t.source, "thirdDate"))
		}
		if t.source.Attribute("cost-calculated") == "false" {
			t.Cost = r.number(t.source, "cost-manual-value", 0)
		}
		// GanttProject shows leave, but moves no task for it.
		if own := r.DaysOf(t.Row); own.Work(t.Dates.From, t.Dates.To) != days.Work(t.Dates.From, t.Dates.To) {
			t.Timing.IgnoreResourceCalendars = new(true)
			r.Warnings.Add("as in GanttProject, these go on during their people's leave", t.ID)
		}
		if t.Seconds == 0 {
			t.Dates.To = 0
		}
		r.SetProgress(t.Row, r.number(t.source, "complete", 0), 0, 0)
	}
	baselines := slices.Collect(r.file.Child("previous").All("previous-tasks"))
	if len(baselines) == 0 {
		return
	}
	latest := baselines[len(baselines)-1]
	if len(baselines) > 1 {
		r.Warnings.Add(fmt.Sprintf("of the file's %d baselines, the last was taken", len(baselines)), latest.Attribute("name"))
	}
	for source := range latest.All("previous-task") {
		if t := r.byID[source.Attribute("id")]; t != nil {
			r.At("%s", source)
			start := days.StartAt(days.Index(r.date(source, "start")))
			t.Baseline = &outline.Baseline{Period: outline.Period{Dates: calendar.Span{From: start, To: days.Add(start, int64(r.seconds(source)))}}}
		}
	}
}
