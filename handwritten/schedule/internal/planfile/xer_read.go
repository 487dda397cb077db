package planfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

type xerProject struct {
	name         string
	row, options xerRow
	// dataDate divides the past from the work that remains, and start is when that may begin.
	dataDate, start calendar.Time
	hasTasks        bool
}

type xerReader struct {
	*Plan
	values
	tables map[string][]xerRow
	// These are by the tables' own keys.
	projects      map[string]*xerProject
	calendarNames map[string]string
	taskAt        map[string]int
	taskRows      map[string]xerRow
}

func (p *Plan) readXER(text string, options ReadOptions) error {
	tables, err := parseXER(text)
	if err != nil {
		return err
	}
	r := &xerReader{
		Plan: p, tables: tables, projects: map[string]*xerProject{}, calendarNames: map[string]string{},
		taskAt: map[string]int{}, taskRows: map[string]xerRow{},
	}
	if err := r.readProjects(options.Project); err != nil {
		return err
	}
	for _, step := range []func(){r.readCalendars, r.readTasks, r.readLinks, r.readResources, r.readOutline, r.setStart} {
		if step(); r.err != nil {
			return r.err
		}
	}
	level := options.Level != nil && *options.Level
	p.fitCapacities(level)
	if p.excuseIdleResources(); !level {
		r.keepLevelling()
	}
	return nil
}

func (r *xerReader) at(row xerRow) { r.place = fmt.Sprintf("line %d", row.line) }

func (r *xerReader) dateOf(row xerRow, column string) calendar.Time {
	return r.date(column, row.get(column))
}

func (r *xerReader) secondsOf(row xerRow, column string) float64 {
	return math.Round(r.number(column, row.get(column), 0)*60) * calendar.Minute
}

func (r *xerReader) readProjects(wanted string) error {
	taken := map[string]bool{}
	var names []string
	for _, row := range r.tables["PROJECT"] {
		r.at(row)
		name := uniqueName(taken, row.text("proj_short_name"), row.get("proj_id"))
		taken[name], names = true, append(names, name)
		if wanted == "" || strings.EqualFold(wanted, name) {
			dataDate, start := r.dateOf(row, "last_recalc_date"), r.dateOf(row, "plan_start_date")
			r.projects[row.get("proj_id")] = &xerProject{name: name, row: row, dataDate: cmp.Or(dataDate, start), start: max(dataDate, start)}
			if r.number("critical_drtn_hr_cnt", row.get("critical_drtn_hr_cnt"), 0) != 0 || row.get("critical_path_type") == "CT_DrivPath" {
				r.notes.add(criticalLimit)
			}
		}
	}
	for _, row := range r.tables["SCHEDOPTIONS"] {
		if project := r.projects[row.get("proj_id")]; project != nil {
			project.options = row
			if row.get("sched_open_critical_flag") == "Y" {
				r.notes.add("the option to make open ends critical is not followed", project.name)
			}
		}
	}
	switch {
	case len(names) == 0:
		return errors.New("the XER file holds no project")
	case len(r.projects) == 0:
		return fmt.Errorf("the XER file has no project %q; it has %s", wanted, some(names))
	}
	return r.err
}

func (r *xerReader) readCalendars() {
	named := map[string]gen.Calendar{}
	for _, row := range r.tables["CALENDAR"] {
		name := uniqueName(named, row.text("clndr_name"), row.get("clndr_id"))
		r.calendarNames[row.get("clndr_id")], named[name] = name, gen.Calendar{}
	}
	for _, row := range r.tables["CALENDAR"] {
		name := r.calendarNames[row.get("clndr_id")]
		r.place = fmt.Sprintf("line %d, calendar %.60q", row.line, name)
		c := gen.Calendar{Base: new(r.calendarNames[row.get("base_clndr_id")])}
		week, exceptions := readXERCalendar(&r.values, row.get("clndr_data"))
		if week == nil && *c.Base == "" {
			week = primaveraWeek()
		}
		if week != nil {
			setWeek(&c, *week)
		}
		addExceptions(&c, exceptions)
		named[name] = c
	}
	r.constraints.Calendars = named
}

func primaveraWeek() *calendar.Week {
	return new(weekdaysOf([]calendar.Shift{{From: 8 * calendar.Hour, To: 16 * calendar.Hour}}))
}

func (r *xerReader) readTasks() {
	var rows []xerRow
	key, codes := "task_code", map[string]bool{"": true}
	for _, row := range r.tables["TASK"] {
		switch {
		case r.projects[row.get("proj_id")] == nil:
		case row.get("task_type") == "TT_WBS":
			r.notes.add("WBS summary activities were left out, as summaries stand for them", row.get("task_code"))
		default:
			if codes[row.get("task_code")] {
				key = "task_id"
			}
			codes[row.get("task_code")], rows = true, append(rows, row)
		}
	}
	if key == "task_id" {
		r.notes.add("activity codes repeat across the projects, so rows have the file's task_id; pass project to import one by its codes")
	}
	for _, row := range rows {
		r.at(row)
		r.taskAt[row.get("task_id")], r.taskRows[row.get("task_id")] = len(r.tasks), row
		r.tasks = append(r.tasks, r.readTask(row, row.get(key)))
	}
}

func (r *xerReader) readTask(row xerRow, id string) task {
	project := r.projects[row.get("proj_id")]
	project.hasTasks = true
	t := task{id: id, name: row.text("task_name"), project: project.name, modes: []mode{{seconds: r.secondsOf(row, "target_drtn_hr_cnt")}}}
	if base, known := r.calendarNames[row.get("clndr_id")]; known {
		t.calendar = &gen.Calendar{Base: &base}
	} else if row.get("clndr_id") != "" {
		r.notes.add("activities whose calendar is not in the file follow the project's", id)
	}
	switch row.get("task_type") {
	case "TT_Mile":
		t.timing.StartMilestone = new(true)
	case "TT_LOE":
		t.timing.SpansLinks = new(true)
	}
	r.readProgress(&t, row, project)
	r.readConstraint(&t, row.get("cstr_type"), r.dateOf(row, "cstr_date"))
	r.readConstraint(&t, row.get("cstr_type2"), r.dateOf(row, "cstr_date2"))
	t.startNoEarlier(r.dateOf(row, "external_early_start_date"))
	t.timing.FinishBy = sooner(t.timing.FinishBy, r.dateOf(row, "external_late_end_date"))
	return t
}

func (r *xerReader) readProgress(t *task, row xerRow, project *xerProject) {
	began, ended := r.dateOf(row, "act_start_date"), r.dateOf(row, "act_end_date")
	t.stored = calendar.Span{From: cmp.Or(began, r.dateOf(row, "early_start_date")), To: cmp.Or(ended, r.dateOf(row, "early_end_date"))}
	if began == 0 && ended == 0 {
		if row.get("remain_drtn_hr_cnt") != "" {
			t.modes[0].seconds = r.secondsOf(row, "remain_drtn_hr_cnt")
		}
		return
	}
	if row.get("status_code") == "TK_Complete" {
		ended = cmp.Or(ended, began)
	}
	t.timing.ActualStart, t.timing.ActualEnd = dateText(cmp.Or(began, ended)), dateText(ended)
	t.timing.Resume = dateText(max(project.dataDate, r.dateOf(row, "resume_date")))
	if ended == 0 {
		t.timing.RemainingMinutes = new(r.secondsOf(row, "remain_drtn_hr_cnt") / calendar.Minute)
	}
	if project.options.get("sched_retained_logic") != "N" {
		t.timing.RetainedLogic = new(true)
	}
}

func (r *xerReader) readConstraint(t *task, kind string, date calendar.Time) {
	switch kind {
	case "":
	case "CS_ALAP":
		t.timing.AsLateAsPossible = new(true)
	case "CS_MSOA":
		t.startNoEarlier(date)
	case "CS_MSOB":
		t.timing.StartBy = dateText(date)
	case "CS_MSO", "CS_MANDSTART":
		t.startNoEarlier(date)
		t.timing.StartBy = dateText(date)
	case "CS_MEOA":
		t.timing.FinishAfter = dateText(date)
	case "CS_MEOB":
		t.timing.FinishBy = dateText(date)
	case "CS_MEO", "CS_MANDFIN":
		t.timing.FinishAfter, t.timing.FinishBy = dateText(date), dateText(date)
	default:
		r.notes.add("constraints of an unknown type were left out", t.id)
	}
	if strings.HasPrefix(kind, "CS_MAND") {
		t.timing.Mandatory = new(true)
	}
}

func (r *xerReader) readLinks() {
	for _, row := range r.tables["TASKPRED"] {
		r.at(row)
		from, hasFrom := r.taskAt[row.get("pred_task_id")]
		to, hasTo := r.taskAt[row.get("task_id")]
		if hasFrom != hasTo {
			r.notes.add("links with activities outside this import were left out", r.tasks[max(from, to)].id)
		}
		if !hasFrom || !hasTo {
			continue
		}
		name := strings.TrimPrefix(cmp.Or(row.get("pred_type"), "FS"), "PR_")
		kind, known := linkKind(name[:min(len(name), 2)])
		if !known {
			r.fail("pred_type %.20q is not PR_FS, PR_SS, PR_FF or PR_SF", row.get("pred_type"))
		}
		l := link{from: r.tasks[from].id, kind: kind, lag: r.secondsOf(row, "lag_hr_cnt")}
		successor := r.taskRows[row.get("task_id")]
		switch project := r.projects[successor.get("proj_id")]; project.options.get("sched_calendar_on_relationship_lag") {
		case "rcal_24Hour":
			l.pace = elapsedDays
		case "rcal_Successor":
			l.calendar = r.calendarNames[successor.get("clndr_id")]
		case "rcal_ProjDefault":
			l.calendar = r.calendarNames[project.row.get("clndr_id")]
		default:
			l.calendar = r.calendarNames[r.taskRows[row.get("pred_task_id")].get("clndr_id")]
		}
		r.tasks[to].links = append(r.tasks[to].links, l)
	}
}

func (r *xerReader) readResources() {
	names, limits := map[string]string{}, map[string]xerRow{}
	for _, row := range r.tables["RSRCRATE"] {
		old, known := limits[row.get("rsrc_id")]
		if !known || row.get("start_date") > old.get("start_date") {
			limits[row.get("rsrc_id")] = row
		}
		if known && old.get("max_qty_per_hr") != row.get("max_qty_per_hr") {
			r.notes.add("resource limits that change over time are not followed; the latest holds throughout")
		}
	}
	for _, row := range r.tables["RSRC"] {
		r.at(row)
		name := uniqueName(r.resources, cmp.Or(row.text("rsrc_name"), row.text("rsrc_short_name")), row.get("rsrc_id"))
		resource := gen.Resource{Capacity: gen.CapacityNumber(roundAmount(r.number("max_qty_per_hr", limits[row.get("rsrc_id")].get("max_qty_per_hr"), 1)))}
		if row.get("rsrc_type") == "RT_Mat" {
			resource.Renewable = new(false)
		} else if base, known := r.calendarNames[row.get("clndr_id")]; known {
			resource.Calendar = &gen.Calendar{Base: &base}
		}
		names[row.get("rsrc_id")], r.resources[name] = name, resource
	}
	for _, row := range r.tables["TASKRSRC"] {
		r.at(row)
		if at, known := r.taskAt[row.get("task_id")]; known {
			r.assign(&r.tasks[at], row, names[row.get("rsrc_id")])
		}
	}
}

func (r *xerReader) assign(t *task, row xerRow, name string) {
	if name == "" {
		r.notes.add("assignments of a role or an unknown resource were left out", t.id)
		return
	}
	resource, column := r.resources[name], "target_qty_per_hr"
	if resource.Renewable != nil {
		column = "target_qty"
	}
	t.demand(name, roundAmount(r.number(column, row.get(column), 1)))
	switch {
	case resource.Calendar == nil:
	case r.taskRows[row.get("task_id")].get("task_type") == "TT_Rsrc":
		t.calendar = nil
	default:
		t.timing.IgnoreResourceCalendars = new(true)
	}
}

// readOutline makes a summary of each WBS node that has activities under it.
func (r *xerReader) readOutline() {
	nodes, added := map[string]xerRow{}, map[string]bool{}
	for _, row := range r.tables["PROJWBS"] {
		if row.get("proj_node_flag") != "Y" || len(r.projects) > 1 {
			nodes[row.get("wbs_id")] = row
		}
	}
	for _, row := range r.tables["TASK"] {
		at, known := r.taskAt[row.get("task_id")]
		for key := row.get("wbs_id"); known && nodes[key].cells != nil; key = nodes[key].get("parent_wbs_id") {
			id := "wbs-" + key
			if r.tasks[at].parent = id; added[key] {
				break
			}
			added[key], at = true, len(r.tasks)
			r.tasks = append(r.tasks, task{id: id, name: nodes[key].text("wbs_name"), summary: true, modes: []mode{{}}})
		}
	}
}

// setStart takes the calendar of the first project, and the earliest date of any.
func (r *xerReader) setStart() {
	c := &r.constraints
	c.Rules, c.LevelResources, c.Projects, r.exactDates = new(gen.RulesPrimavera), new(false), map[string]gen.Project{}, true
	var first *string
	for _, row := range r.tables["PROJECT"] {
		project := r.projects[row.get("proj_id")]
		if project == nil || !project.hasTasks && len(r.tasks) > 0 {
			continue
		}
		r.at(row)
		var limits gen.Project
		if project.start != 0 {
			limits.Release = gen.MomentString(project.start.String())
		}
		if due := r.dateOf(row, "plan_end_date"); due != 0 {
			limits.Due = gen.MomentString(due.String())
		}
		if first = sooner(first, project.dataDate); project.hasTasks {
			c.Projects[project.name] = limits
		}
		if c.Calendar == nil {
			r.Name = project.name
			r.setCalendar(row.get("clndr_id"))
		}
	}
	for _, t := range r.tasks {
		if t.timing.ActualStart != nil {
			first = sooner(first, t.stored.From)
		}
	}
	if c.StartDate = cmp.Or(first, c.StartDate); c.StartDate == nil {
		r.fail("the project has no plan_start_date; pass start_date")
	}
}

func (r *xerReader) setCalendar(id string) {
	for _, row := range r.tables["CALENDAR"] {
		if row.get("clndr_id") == id || r.constraints.Calendar == nil {
			r.constraints.Calendar = &gen.Calendar{Base: new(r.calendarNames[row.get("clndr_id")])}
			if hours := r.number("day_hr_cnt", row.get("day_hr_cnt"), 8); hours > 0 && hours <= 24 {
				r.daySeconds = hours * calendar.Hour
			}
		}
	}
	if r.constraints.HoursPerDay = new(r.daySeconds / calendar.Hour); r.constraints.Calendar == nil {
		r.notes.add("the file has no calendar, so work is from Monday to Friday, 08:00 to 16:00")
		r.constraints.Calendar = &gen.Calendar{}
		setWeek(r.constraints.Calendar, *primaveraWeek())
	}
}
