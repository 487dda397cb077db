// Package primavera turns the tables of Primavera P6, which both XER and P6 XML hold, into an outline. Start at [Read].
package primavera

import (
	"cmp"
	"math"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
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
	Hours func(*outline.Reader, Record) (*calendar.Week, []calendar.Exception)
	// QualifyCodes puts the project's name before activity codes that repeat, in place of using the tables' keys.
	QualifyCodes bool
}

// MaxRecords bounds all the tables of a file together, and MaxShifts those of a day.
const MaxRecords, MaxShifts = 1_200_000, 48

// NotCarried names the tables whose content a plan has no place for.
var NotCarried = map[string]string{
	"TASKACTV": "activity codes", "UDFVALUE": "user-defined fields", "TASKPROC": "steps", "WBSMEMO": "notes on the WBS", "PROJRISK": "risks",
	"RSRCCURVDATA": "resource curves", "TASKDOC": "documents",
}

type project struct {
	key, name, baselineKey string
	record                 Record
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
	*outline.Reader
	File
	// These are by the tables' own keys.
	projects   map[string]*project
	activities map[string]*activity
	// These are the chosen ones, in the file's order.
	chosen []*project
	order  []*activity
	// external are the links from the projects that are not chosen.
	external []externalLink
}

// Read fills an outline from a file's tables.
func Read(base *outline.Reader, file File) {
	r := &reader{Reader: base, File: file, projects: map[string]*project{}, activities: map[string]*activity{}}
	r.Steps(r.readCalendars, r.readProjects, r.readActivities, r.readLinks, r.readOutline, r.setStart, r.readResources, r.readExtras)
	if r.FitCapacities(r.Levelling()); r.Err == nil && r.StartCrews() {
		r.bindExternal()
		r.keepLevelling()
	}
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

func (r *reader) seconds(record Record, column string) float64 {
	return math.Round(r.Number(record, column, 0)*60) * calendar.Minute
}

var standardWeek = calendar.MondayToFriday(calendar.Shift{From: 8 * calendar.Hour, To: 16 * calendar.Hour})

func (r *reader) readCalendars() {
	r.each("CALENDAR", func(record Record) { r.NameCalendar(record.Get("clndr_id"), record.Get("clndr_name")) })
	used := map[string]bool{}
	for table, column := range map[string]string{"PROJECT": "clndr_id", "TASK": "clndr_id", "RSRC": "clndr_id", "CALENDAR": "base_clndr_id"} {
		r.each(table, func(record Record) { used[record.Get(column)] = true })
	}
	r.each("CALENDAR", func(record Record) {
		name := r.CalendarNames[record.Get("clndr_id")]
		r.At("%s, calendar %.60q", record, name)
		c := gen.Calendar{Base: new(r.CalendarNames[record.Get("base_clndr_id")])}
		week, exceptions := r.Hours(r.Reader, record)
		if r.Err != nil && !used[record.Get("clndr_id")] {
			r.Warn("calendars that nothing uses are damaged, and were left out", name)
			r.Err, week, exceptions = nil, nil, nil
		}
		if week != nil || *c.Base == "" {
			outline.SetWeek(&c, *cmp.Or(week, &standardWeek))
		}
		if r.Count(len(exceptions), 1_000_000, "exceptions in its calendars") {
			outline.AddExceptions(&c, exceptions)
		}
		r.Constraints.Calendars[name] = c
	})
}

func (r *reader) readProjects() {
	taken, wanted := map[string]bool{}, codec.Or(r.In.Project, "")
	var names []string
	r.Within(len(r.Tables["PROJECT"]), gen.LimitActivities, "projects")
	r.each("PROJECT", func(record Record) {
		p := &project{key: record.Get("proj_id"), baselineKey: record.Get("sum_base_proj_id"), record: record, calendarName: r.CalendarNames[record.Get("clndr_id")]}
		p.name = outline.UniqueName(taken, record.Get("proj_short_name"), p.key)
		r.projects[p.key], taken[p.name], names = p, true, append(names, p.name)
		if p.chosen = strings.EqualFold(wanted, p.name) || wanted == "" && record.Get("export_flag") != "N"; !p.chosen {
			return
		}
		dataDate, start := r.Date(record, "last_recalc_date"), r.Date(record, "plan_start_date")
		p.dataDate, p.start, r.chosen = cmp.Or(dataDate, start), max(dataDate, start), append(r.chosen, p)
		r.WarnIf(r.Number(record, "critical_drtn_hr_cnt", 0) != 0 || record.Get("critical_path_type") == "CT_DrivPath", outline.OwnCriticalRule)
	})
	r.each("SCHEDOPTIONS", func(record Record) {
		if p := r.projects[record.Get("proj_id")]; p != nil && p.chosen {
			p.lagCalendar, p.overridesLogic = record.Get("sched_calendar_on_relationship_lag"), record.Get("sched_retained_logic") == "N"
			p.storesLevelling, p.ignoresExternal = record.Get("level_keep_sched_date_flag") == "N", record.Get("sched_outer_depend_type") == "SD_None"
			r.WarnIf(record.Get("sched_open_critical_flag") == "Y", "the option to make open ends critical is not followed", p.name)
		}
	})
	if len(names) == 0 {
		r.Refuse("the file holds no project")
	} else if len(r.chosen) == 0 {
		r.Refuse("the file has no project %q; it has %s", wanted, outline.Some(names))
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
	c.Rules, c.LevelResources, c.Calendar, c.Projects, r.ExactDates = new(gen.RulesPrimavera), new(false), nil, map[string]gen.Project{}, true
	var first *string
	for _, p := range r.chosen {
		if r.At("%s", p.record); !p.hasTasks && len(r.order) > 0 {
			continue
		}
		due := r.Date(p.record, "plan_end_date")
		if first = outline.Sooner(first, p.dataDate); p.hasTasks {
			c.Projects[p.name] = gen.Project{Release: outline.DateMoment(p.start, nil), Due: outline.DateMoment(due, nil)}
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
			c.Calendar = r.Calendar(own)
			if hours := r.Number(record, "day_hr_cnt", 8); hours > 0 && hours <= 24 {
				r.DaySeconds = hours * calendar.Hour
			}
		}
	})
	if c.HoursPerDay = new(r.DaySeconds / calendar.Hour); c.Calendar == nil {
		r.Warn("the file has no calendar, so work is from Monday to Friday, 08:00 to 16:00")
		c.Calendar = &gen.Calendar{}
		outline.SetWeek(c.Calendar, standardWeek)
	}
}
