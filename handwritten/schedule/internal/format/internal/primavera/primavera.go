// Package primavera turns the tables of Primavera P6, which both XER and P6 XML hold, into an outline. Start at [Read].
package primavera

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// Record is a row of a table.
type Record interface {
	// Get takes a column's name in XER, and returns its value as XER spells it, or "".
	Get(column string) string
	// String says where the record is in its file.
	String() string
}

// File is what an export holds.
type File struct {
	// Tables are by their names in XER.
	Tables map[string][]Record
	// Hours reads a record of CALENDAR. The week is nil if it has none.
	Hours func(Record, *outline.Fields) (*calendar.Week, []calendar.Exception)
	// QualifyCodes puts the project's name before activity codes that repeat, in place of using the tables' keys.
	QualifyCodes bool
}

// MaxRecords bounds all the tables of a file together.
const MaxRecords = 1_200_000

// NotCarried names the tables whose content a plan has no place for.
var NotCarried = map[string]string{
	"TASKACTV": "activity codes", "UDFVALUE": "user-defined fields", "TASKPROC": "steps", "WBSMEMO": "notes on the WBS", "PROJRISK": "risks",
	"RSRCCURVDATA": "resource curves", "TASKDOC": "documents",
}

type project struct {
	key, name string
	record    Record
	// dataDate divides the past from the work that remains, and start is when that may begin.
	dataDate, start calendar.Time
	// chosen is false for a project that is there for its links, or as a baseline.
	chosen, hasTasks bool
	calendarName     string
	// These are its schedule options.
	lagCalendar                                      string
	overridesLogic, storesLevelling, ignoresExternal bool
}

type activity struct {
	*outline.Row
	record                  Record
	project                 *project
	code, calendarName, wbs string
	followsResources        bool
}

type reader struct {
	*outline.Outline
	outline.Fields
	File
	wanted string
	// These are by the tables' own keys.
	projects      map[string]*project
	calendarNames map[string]string
	activities    map[string]*activity
	// These are the chosen ones, in the file's order.
	chosen []*project
	order  []*activity
	// external are the links from the projects that are not chosen.
	external []externalLink
}

// Read fills an outline from a file's tables.
func Read(o *outline.Outline, file File, in *gen.ImportScheduleInput) error {
	r := &reader{
		Outline: o, File: file, wanted: *cmp.Or(in.Project, new("")),
		projects: map[string]*project{}, calendarNames: map[string]string{}, activities: map[string]*activity{},
	}
	if err := r.Steps(r.readCalendars, r.readProjects, r.readActivities, r.readLinks, r.readOutline, r.setStart, r.readResources, r.readExtras); err != nil {
		return err
	}
	level := in.LevelResources != nil && *in.LevelResources
	// A fault in the calendars is the planner's to report.
	if o.FitCapacities(level); o.StartClock() == nil {
		o.ExcuseIdleResources()
		if r.bindExternal(); !level {
			r.keepLevelling()
		}
	}
	return nil
}

// each goes through a table until there is a fault.
func (r *reader) each(table string, read func(Record)) {
	for _, record := range r.Tables[table] {
		if r.Err == nil {
			r.At("%s", record)
			read(record)
		}
	}
}

func (r *reader) date(record Record, column string) calendar.Time {
	return r.Date(column, record.Get(column))
}

func (r *reader) number(record Record, column string, fallback float64) float64 {
	return r.Number(column, record.Get(column), fallback)
}

func (r *reader) seconds(record Record, column string) float64 {
	return math.Round(r.number(record, column, 0)*60) * calendar.Minute
}

func standardWeek() calendar.Week {
	return outline.MondayToFriday(calendar.Shift{From: 8 * calendar.Hour, To: 16 * calendar.Hour})
}

func (r *reader) readCalendars() {
	named := map[string]gen.Calendar{}
	r.Within(len(r.Tables["CALENDAR"]), 10*gen.LimitCalendars, "calendars")
	r.each("CALENDAR", func(record Record) {
		name := outline.UniqueName(named, record.Get("clndr_name"), record.Get("clndr_id"))
		r.calendarNames[record.Get("clndr_id")], named[name] = name, gen.Calendar{}
	})
	used, count := map[string]bool{}, 0
	for table, column := range map[string]string{"PROJECT": "clndr_id", "TASK": "clndr_id", "RSRC": "clndr_id", "CALENDAR": "base_clndr_id"} {
		r.each(table, func(record Record) { used[record.Get(column)] = true })
	}
	r.each("CALENDAR", func(record Record) {
		name := r.calendarNames[record.Get("clndr_id")]
		r.At("%s, calendar %.60q", record, name)
		c := gen.Calendar{Base: new(r.calendarNames[record.Get("base_clndr_id")])}
		week, exceptions := r.Hours(record, &r.Fields)
		if r.Err != nil && !used[record.Get("clndr_id")] {
			r.Warnings.Add("calendars that nothing uses are damaged, and were left out", name)
			r.Err, week, exceptions = nil, nil, nil
		}
		if week != nil || *c.Base == "" {
			outline.SetWeek(&c, *cmp.Or(week, new(standardWeek())))
		}
		if count += len(exceptions); r.Within(count, 1_000_000, "exceptions in its calendars") {
			outline.AddExceptions(&c, exceptions)
		}
		named[name] = c
	})
	r.Constraints.Calendars = named
}

func (r *reader) readProjects() {
	taken := map[string]bool{}
	var names []string
	r.Within(len(r.Tables["PROJECT"]), gen.LimitActivities, "projects")
	r.each("PROJECT", func(record Record) {
		p := &project{key: record.Get("proj_id"), record: record, calendarName: r.calendarNames[record.Get("clndr_id")]}
		p.name = outline.UniqueName(taken, record.Get("proj_short_name"), p.key)
		r.projects[p.key], taken[p.name], names = p, true, append(names, p.name)
		if p.chosen = strings.EqualFold(r.wanted, p.name) || r.wanted == "" && record.Get("export_flag") != "N"; !p.chosen {
			return
		}
		dataDate, start := r.date(record, "last_recalc_date"), r.date(record, "plan_start_date")
		p.dataDate, p.start, r.chosen = cmp.Or(dataDate, start), max(dataDate, start), append(r.chosen, p)
		if r.number(record, "critical_drtn_hr_cnt", 0) != 0 || record.Get("critical_path_type") == "CT_DrivPath" {
			r.Warnings.Add(outline.OwnCriticalRule)
		}
	})
	r.each("SCHEDOPTIONS", func(record Record) {
		if p := r.projects[record.Get("proj_id")]; p != nil && p.chosen {
			p.lagCalendar, p.overridesLogic = record.Get("sched_calendar_on_relationship_lag"), record.Get("sched_retained_logic") == "N"
			p.storesLevelling, p.ignoresExternal = record.Get("level_keep_sched_date_flag") == "N", record.Get("sched_outer_depend_type") == "SD_None"
			if record.Get("sched_open_critical_flag") == "Y" {
				r.Warnings.Add("the option to make open ends critical is not followed", p.name)
			}
		}
	})
	switch {
	case r.Err != nil || len(r.chosen) > 0:
	case len(names) == 0:
		r.Err = errors.New("the file holds no project")
	default:
		r.Err = fmt.Errorf("the file has no project %q; it has %s", r.wanted, outline.Some(names))
	}
}

// readOutline makes a summary of each WBS node that has activities under it.
func (r *reader) readOutline() {
	nodes, added := map[string]Record{}, map[string]bool{}
	r.each("PROJWBS", func(record Record) {
		if record.Get("proj_node_flag") != "Y" || len(r.chosen) > 1 {
			nodes[record.Get("wbs_id")] = record
		}
	})
	for _, a := range r.order {
		for row, key := a.Row, a.wbs; nodes[key] != nil && key != ""; key = nodes[key].Get("parent_wbs_id") {
			if row.Parent = "wbs-" + key; added[key] || !r.Within(len(added), gen.LimitActivities, "WBS nodes") {
				break
			}
			added[key], row = true, &outline.Row{ID: row.Parent, Name: nodes[key].Get("wbs_name"), Summary: true}
			r.Rows = append(r.Rows, row)
		}
	}
}

// setStart takes the calendar of the first project, and the earliest date of any.
func (r *reader) setStart() {
	c := &r.Constraints
	c.Rules, c.LevelResources, c.Projects, r.ExactDates = new(gen.RulesPrimavera), new(false), map[string]gen.Project{}, true
	var first *string
	for _, p := range r.chosen {
		if r.At("%s", p.record); !p.hasTasks && len(r.order) > 0 {
			continue
		}
		var limits gen.Project
		if p.start != 0 {
			limits.Release = gen.MomentString(p.start.String())
		}
		if due := r.date(p.record, "plan_end_date"); due != 0 {
			limits.Due = gen.MomentString(due.String())
		}
		if first = outline.Sooner(first, p.dataDate); p.hasTasks {
			c.Projects[p.name] = limits
		}
		if c.Calendar == nil {
			r.Name = p.name
			r.setCalendar(p.record.Get("clndr_id"))
		}
	}
	for _, a := range r.order {
		if a.Timing.ActualStart != nil {
			first, c.StatusDate = outline.Sooner(first, a.Dates.From), outline.Sooner(c.StatusDate, a.project.dataDate)
		}
	}
	if c.StartDate = cmp.Or(first, c.StartDate); c.StartDate == nil {
		r.Fail("the project has no plan_start_date; pass start_date")
	}
}

func (r *reader) setCalendar(key string) {
	c := &r.Constraints
	r.each("CALENDAR", func(record Record) {
		if own := record.Get("clndr_id"); own == key || c.Calendar == nil {
			c.Calendar = &gen.Calendar{Base: new(r.calendarNames[own])}
			if hours := r.number(record, "day_hr_cnt", 8); hours > 0 && hours <= 24 {
				r.DaySeconds = hours * calendar.Hour
			}
		}
	})
	if c.HoursPerDay = new(r.DaySeconds / calendar.Hour); c.Calendar == nil {
		r.Warnings.Add("the file has no calendar, so work is from Monday to Friday, 08:00 to 16:00")
		c.Calendar = &gen.Calendar{}
		outline.SetWeek(c.Calendar, standardWeek())
	}
}

// AddShift adds to a day's shifts the one between two times of day.
func AddShift(f *outline.Fields, shifts []calendar.Shift, from, to string) []calendar.Shift {
	shift, err := calendar.ParseShift(from, to)
	if err != nil {
		f.Fail("%v", err)
	}
	if !f.Within(len(shifts)+1, 48, "shifts in a day") {
		return nil
	}
	return append(shifts, shift)
}
