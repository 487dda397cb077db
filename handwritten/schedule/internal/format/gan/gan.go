// Package gan reads GanttProject's files. Start at [Read].
package gan

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/internal/xmltree"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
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
	*outline.Reader
	file  element
	tasks []*task
	byID  map[string]*task
}

// Read fills an outline from a <project>. GanttProject counts whole days, which get the standard hours.
func Read(base *outline.Reader, file xmltree.Element) {
	r := &reader{Reader: base, file: file, byID: map[string]*task{}}
	r.Name, r.Constraints.LevelResources, r.Constraints.Calendar = file.Get("name"), new(false), nil
	r.readTasks(file.Child("tasks"), "")
	r.Steps(r.readCalendar, r.readLinks, r.readResources, r.readDates, r.readBaseline)
	r.FitCapacities(r.Levelling())
}

// each yields the children that have a name, each as the place of a fault, until there is one.
func (r *reader) each(parent element, name string) iter.Seq[element] {
	return func(yield func(element) bool) {
		for source := range outline.Each(r.Reader, parent.All(name)) {
			if r.At("%s", source); !yield(source) {
				return
			}
		}
	}
}

func (r *reader) seconds(source element) float64 {
	if outline.Is(source, "meeting") {
		return 0
	}
	return max(r.Number(source, "duration", 0), 0) * r.DaySeconds
}

var priorities = map[string]float64{"3": -2, "0": -1, "2": 1, "4": 2}

func (r *reader) readTasks(parent element, parentID string) {
	for source := range r.each(parent, "task") {
		t := &task{source: source, Row: &outline.Row{
			ID: source.Get("id"), Name: source.Get("name"), Parent: parentID, Notes: source.Get("notes"),
			Summary: source.Child("task").Exists(), Priority: priorities[source.Get("priority")],
		}}
		if r.At("%s, task %.60q", source, t.Name); t.ID == "" || r.byID[t.ID] != nil {
			r.Fail("its id is missing or used twice")
		}
		t.Seconds, t.Dates.From = r.seconds(source), r.Date(source, "start")
		r.Count(1, gen.LimitActivities, "tasks")
		r.WarnIf(source.Child("customproperty").Exists(), outline.NotCarried, "custom fields")
		r.WarnIf(source.Get("webLink") != "", outline.NotCarried, "hyperlinks")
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
	week, types := calendar.Standard().Week, source.Child("day-types")
	days := week[time.Monday]
	for day := range week {
		switch off := types.Child("default-week").Get(calendar.WeekdayName(time.Weekday(day))); {
		case off == "0", outline.Is(types.Child("only-show-weekends"), "value"):
			week[day] = days
		case off == "1":
			week[day] = nil
		}
	}
	c.Calendar, c.HoursPerDay = &gen.Calendar{}, new(r.DaySeconds/calendar.Hour)
	outline.SetWeek(c.Calendar, week)
	start, _, _ := calendar.ParseTime(*c.StartDate, nil)
	r.readHolidays(source, days, start.Clock().Year(), max(last.Clock().Year(), time.Now().Year())+10)
}

// readHolidays lays those that have no year on the years from first to last.
func (r *reader) readHolidays(source element, days []calendar.Shift, first, last int) {
	var exceptions []calendar.Exception
	for day := range r.each(source, "date") {
		kind, year := day.Get("type"), int(r.Number(day, "year", 0))
		month, number := time.Month(r.Number(day, "month", 1)), int(r.Number(day, "date", 1))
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

var linkTypes = map[string]model.LinkType{"1": model.SS, "2": model.FS, "3": model.FF, "4": model.SF}

// readLinks goes by the successors, which each task lists.
func (r *reader) readLinks() {
	for _, t := range r.tasks {
		for source := range r.each(t.source, "depend") {
			if to := r.byID[source.Get("id")]; to == nil {
				r.Warn("links to tasks that are not in the file were left out", t.ID)
			} else if r.Count(1, outline.MaxLinks, "links") {
				to.AddLink(outline.Link{From: t.ID, Type: linkTypes[source.Get("type")], Lag: r.Number(source, "difference", 0) * r.DaySeconds})
				to.driven = to.driven || source.Get("hardness") != "Rubber"
			}
		}
	}
}

func (r *reader) readResources() {
	for source := range r.each(r.file.Child("resources"), "resource") {
		name := r.NameResource(source.Get("id"), source.Get("name"))
		r.Resources[name] = gen.Resource{Rate: request.Optional(max(r.Number(source.Child("rate"), "value", 0), 0))}
	}
	for source := range r.each(r.file.Child("allocations"), "allocation") {
		if t, name := r.byID[source.Get("task-id")], r.ResourceNames[source.Get("resource-id")]; t != nil && name != "" {
			t.Demand(name, outline.RoundAmount(r.Number(source, "load", 100)/100))
		}
	}
	for source := range r.each(r.file.Child("vacations"), "vacation") {
		// Its end is the first day back.
		name, from, back := r.ResourceNames[source.Get("resourceid")], r.Date(source, "start"), r.Date(source, "end")
		if resource := r.Resources[name]; r.Count(1, maxDaysOff, "vacations") && name != "" && from != 0 && back > from {
			resource.Calendar = cmp.Or(resource.Calendar, &gen.Calendar{})
			outline.AddExceptions(resource.Calendar, []calendar.Exception{{First: from, Last: back - calendar.Day}})
			r.Resources[name] = resource
		}
	}
}

// readDates reads what takes the calendar to understand: ends and progress.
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
		if t.source.Get("thirdDate-constraint") == "1" {
			t.StartNoEarlier(r.Date(t.source, "thirdDate"))
		}
		if t.source.Get("cost-calculated") == "false" {
			t.Cost = r.Number(t.source, "cost-manual-value", 0)
		}
		// GanttProject shows leave, but moves no task for it.
		if own := r.DaysOf(t.Row); own.Work(t.Dates.From, t.Dates.To) != days.Work(t.Dates.From, t.Dates.To) {
			t.Timing.IgnoreResourceCalendars = new(true)
			r.Warn("as in GanttProject, these go on during their people's leave", t.ID)
		}
		if t.Seconds == 0 {
			t.Dates.To = 0
		}
		r.SetProgress(t.Row, r.Number(t.source, "complete", 0), 0, 0)
	}
}

func (r *reader) readBaseline() {
	baselines := slices.Collect(r.file.Child("previous").All("previous-tasks"))
	if len(baselines) == 0 || r.Clock == nil {
		return
	}
	latest, days := baselines[len(baselines)-1], r.ProjectDays
	r.WarnIf(len(baselines) > 1, fmt.Sprintf("of the file's %d baselines, the last was taken", len(baselines)), latest.Get("name"))
	for source := range r.each(latest, "previous-task") {
		if t := r.byID[source.Get("id")]; t != nil {
			start := days.Next(r.Date(source, "start"))
			t.Baseline = &outline.Baseline{Period: outline.Period{Dates: calendar.Span{From: start, To: days.Add(start, int64(r.seconds(source)))}}}
		}
	}
}
