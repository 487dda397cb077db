package planfile

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"maps"
	"slices"
	"strconv"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
)

type mspdiWriter struct {
	*writer
	file xmlProject
	// window is the time for which calendars are written out: the plan's, and a year more.
	window       calendar.Span
	taskUIDs     map[*planview.Row]string
	resourceUIDs map[string]string
	calendarUIDs map[*calendar.Calendar]string
}

func flag(set bool) string {
	if set {
		return "1"
	}
	return "0"
}

func whole[T int | int64](number T) string { return strconv.FormatInt(int64(number), 10) }

func (w *writer) mspdi() (string, error) {
	extent := w.Extent()
	m := &mspdiWriter{
		writer: w, taskUIDs: map[*planview.Row]string{}, resourceUIDs: map[string]string{}, calendarUIDs: map[*calendar.Calendar]string{},
		window: calendar.Span{From: min(extent.From, w.Clock.Start).Midnight(), To: max(extent.To, w.Clock.Start).Midnight() + 366*calendar.Day},
	}
	m.file = xmlProject{
		XMLName: xml.Name{Space: mspdiNamespace, Local: "Project"}, SaveVersion: "14", Name: w.Name, Title: w.Name, ScheduleFromStart: "1",
		StartDate: m.startDate().String(), FinishDate: extent.To.String(), MinutesPerDay: decimal(float64(w.Clock.Day) / calendar.Minute),
		MinutesPerWeek: decimal(5 * float64(w.Clock.Day) / calendar.Minute), HonorConstraints: "1",
		Fields: []xmlField{{FieldID: idField, FieldName: "Text1", Alias: idAlias}, {FieldID: settingsField, FieldName: "Text2", Alias: settingsAlias}},
	}
	m.file.CalendarUID = m.calendarUID(w.Clock.Project, "Standard")
	m.numberTasks()
	m.addResources()
	if err := m.addProjectTask(extent); err != nil {
		return "", err
	}
	for i := range w.Rows {
		m.addTask(i, &w.Rows[i])
	}
	if w.Options.Deadline != nil || len(w.Options.Projects) > 0 {
		w.notes.add("the deadline of the whole plan, and the dates and weights of projects, are not exported")
	}
	text, err := xml.MarshalIndent(m.file, "", " ")
	return xml.Header + string(text) + "\n", err
}

// startDate is when the project's work starts, unless something comes before that.
func (m *mspdiWriter) startDate() calendar.Time {
	start := m.Clock.Project.StartAt(0)
	if len(m.Rows) > 0 {
		start = min(start, max(m.Extent().From, m.Clock.Start))
	}
	return start
}

// numberTasks keeps the ids that can be UIDs, and numbers the other rows around them.
func (m *mspdiWriter) numberTasks() {
	taken := map[string]bool{}
	for i := range m.Rows {
		if id := m.Rows[i].ID; isUID(id) {
			m.taskUIDs[&m.Rows[i]], taken[id] = id, true
		}
	}
	next := 1
	for i := range m.Rows {
		for ; m.taskUIDs[&m.Rows[i]] == ""; next++ {
			if !taken[whole(next)] {
				m.taskUIDs[&m.Rows[i]] = whole(next)
			}
		}
	}
}

func isUID(id string) bool {
	number, err := strconv.Atoi(id)
	return err == nil && number > 0 && number < 1_000_000 && whole(number) == id
}

func (m *mspdiWriter) calendarUID(c *calendar.Calendar, name string) string {
	if uid, known := m.calendarUIDs[c]; known {
		return uid
	}
	d := describe(c, m.window)
	out := xmlCalendar{UID: whole(len(m.file.Calendars) + 1), IsBaseCalendar: "1", BaseCalendarUID: "-1"}
	out.Name = cmp.Or(name, "Calendar "+out.UID)
	for day, shifts := range d.Week {
		out.WeekDays = append(out.WeekDays, xmlDay{DayType: whole(day + 1), DayWorking: flag(len(shifts) > 0), WorkingTimes: xmlShiftsOf(shifts)})
	}
	for _, e := range d.Exceptions {
		out.Exceptions = cmp.Or(out.Exceptions, &xmlExceptions{})
		out.Exceptions.Exception = append(out.Exceptions.Exception, xmlException{
			TimePeriod:  xmlPeriod{e.First.String(), (e.Last + calendar.Day - calendar.Minute).String()},
			Occurrences: whole(int((e.Last-e.First)/calendar.Day) + 1), Type: "1", DayWorking: flag(len(e.Shifts) > 0), WorkingTimes: xmlShiftsOf(e.Shifts),
		})
	}
	m.file.Calendars, m.calendarUIDs[c] = append(m.file.Calendars, out), out.UID
	return out.UID
}

func xmlShiftsOf(shifts []calendar.Shift) (out *xmlShifts) {
	for _, shift := range shifts {
		out = cmp.Or(out, &xmlShifts{})
		out.WorkingTime = append(out.WorkingTime, xmlShift{shift.From.Clock().Format(time.TimeOnly), shift.To.Clock().Format(time.TimeOnly)})
	}
	return out
}

func (m *mspdiWriter) addResources() {
	for i, name := range slices.Sorted(maps.Keys(m.Resources)) {
		resource := m.Resources[name]
		out := xmlResource{UID: whole(i + 1), ID: whole(i + 1), Name: name, Type: flag(resource.RenewableOrDefault()), MaxUnits: decimal(resource.CapacityOrDefault())}
		if resource.RenewableOrDefault() {
			base := m.calendarUID(cmp.Or(m.Clock.ResourceCalendar(name), m.Clock.Project), "")
			out.CalendarUID = whole(len(m.file.Calendars) + 1)
			m.file.Calendars = append(m.file.Calendars, xmlCalendar{UID: out.CalendarUID, Name: name, IsBaseCalendar: "0", BaseCalendarUID: base})
		}
		m.file.Resources, m.resourceUIDs[name] = append(m.file.Resources, out), out.UID
	}
}

func (m *mspdiWriter) addProjectTask(extent calendar.Span) error {
	settings := mspdiSettings{TimeUnit: m.Options.TimeUnit, TimeZone: m.Options.TimeZone}
	if rules := m.Options.Rules; rules != nil && *rules == gen.RulesMsproject {
		settings.Rules = rules
	}
	text, err := json.Marshal(settings)
	m.file.Tasks = append(m.file.Tasks, xmlTask{
		UID: "0", ID: "0", Name: m.Name, OutlineLevel: "0", Summary: "1", Start: extent.From.String(), Finish: extent.To.String(),
		Duration: isoDuration(m.Clock.Project.Work(extent.From, extent.To)), DurationFormat: m.format(false),
		ExtendedAttribute: []xmlField{{FieldID: settingsField, Value: string(text)}},
	})
	return err
}

func (m *mspdiWriter) format(elapsed bool) string {
	code := map[gen.TimeUnit]int{gen.TimeUnitDay: formatDays, gen.TimeUnitHour: formatHours, gen.TimeUnitMinute: formatMinutes}[m.Options.TimeUnitOrDefault()]
	if elapsed {
		code++
	}
	return whole(code)
}

func (m *mspdiWriter) addTask(i int, row *planview.Row) {
	m.noteChoices(row)
	work := row.Calendar.Work(row.Dates.From, row.Dates.To)
	t := xmlTask{
		UID: m.taskUIDs[row], ID: whole(i + 1), Name: row.Name, Active: "1", Manual: "0", Type: "1", OutlineLevel: whole(row.Depth + 1),
		Start: row.Dates.From.String(), Finish: row.Dates.To.String(), Duration: isoDuration(work), DurationFormat: m.format(row.IsElapsed()),
		Milestone: flag(row.IsMilestone()), Summary: flag(row.IsSummary), Critical: flag(row.Critical), ConstraintType: "0", CalendarUID: "-1",
		FreeSlack:  whole(m.Seconds(row.FreeFloat, row.IsElapsed()) / tenthOfMinute),
		TotalSlack: whole(m.Seconds(row.TotalFloat, row.IsElapsed()) / tenthOfMinute),
	}
	if t.UID != row.ID {
		t.ExtendedAttribute = []xmlField{{FieldID: idField, Value: row.ID}}
	}
	if !row.IsSummary {
		m.addCalendar(&t, row)
		m.addDates(&t, row, m.addLinks(&t, row))
		m.addAssignments(&t, row, work)
	}
	m.file.Tasks = append(m.file.Tasks, t)
}

// addCalendar gives a task the very calendar that it followed, as MS Project would combine its resources' differently.
func (m *mspdiWriter) addCalendar(t *xmlTask, row *planview.Row) {
	differs := func(name string) bool {
		return cmp.Or(m.Clock.ResourceCalendar(name), m.Clock.Project) != m.Clock.Project
	}
	if !row.IsElapsed() && (row.Calendar != m.Clock.Project || slices.ContainsFunc(row.ResourceNames(), differs)) {
		t.CalendarUID, t.IgnoreResourceCalendar = m.calendarUID(row.Calendar, ""), "1"
	}
}

// addLinks reports whether the links alone give the row its start. MS Project
// counts a lag on the successor's calendar, where it may have to be shorter.
func (m *mspdiWriter) addLinks(t *xmlTask, row *planview.Row) (driven bool) {
	for _, l := range row.Links {
		if row.Timing().SpansLinks != nil || l.From.Timing().SpansLinks != nil {
			m.notes.add("the links of a level of effort are not exported", l.From.ID+" to "+row.ID)
			continue
		}
		if l.MaxLag != nil {
			m.notes.add("MS Project has no maximum lags, so these are left out", l.From.ID+" to "+row.ID)
		}
		days, lag := m.Clock.Project, l.LagSeconds
		if l.Elapsed {
			days = l.Calendar
		} else if !row.IsElapsed() {
			days = row.Calendar
		}
		if gap := days.Work(row.Ends(l)); gap < lag && !row.IsBegun() && !isBound(row) {
			m.notes.add("lags were shortened to keep the dates on the successor's calendar", l.From.ID+" to "+row.ID)
			lag = gap
		}
		lag -= (lag%tenthOfMinute + tenthOfMinute) % tenthOfMinute
		driven = driven || drives(row, l, lag, days)
		t.PredecessorLink = append(t.PredecessorLink, xmlLink{
			PredecessorUID: m.taskUIDs[l.From], Type: whole(slices.Index(mspdiLinkTypes[:], linkNames[l.Type])),
			LinkLag: whole(lag / tenthOfMinute), LagFormat: m.format(l.Elapsed),
		})
	}
	return driven
}

// isBound reports whether the row has its dates whatever its links say.
func isBound(row *planview.Row) bool {
	timing := row.Timing()
	return timing.FixedStart != nil || timing.Mandatory != nil && *timing.Mandatory
}

// addDates pins what links do not explain, such as levelling, so that recalculating moves nothing.
func (m *mspdiWriter) addDates(t *xmlTask, row *planview.Row, driven bool) {
	switch {
	case row.IsDone():
		t.ActualStart, t.ActualFinish, t.PercentComplete = t.Start, t.Finish, "100"
	case row.IsBegun():
		t.ActualStart = t.Start
	case row.Timing().FixedStart != nil:
		t.Manual = "1"
	case isBound(row):
		t.ConstraintType, t.ConstraintDate = whole(mustStartOn), t.Start
		return
	case !driven && (!m.startsWithPlan(row) || row.Calendar != m.Clock.Project):
		t.ConstraintType, t.ConstraintDate = whole(startNoEarlierThan), t.Start
	}
	if deadline := m.deadline(row); deadline != 0 {
		t.Deadline = deadline.String()
	}
}

func (m *mspdiWriter) addAssignments(t *xmlTask, row *planview.Row, work int64) {
	for _, name := range row.ResourceNames() {
		units, seconds := row.Resources[name], float64(work)
		if resource := m.Resources[name]; !resource.RenewableOrDefault() {
			seconds = calendar.Hour // A material's work is its quantity, written as hours.
		}
		m.file.Assignments = append(m.file.Assignments, xmlAssignment{
			UID: whole(len(m.file.Assignments) + 1), TaskUID: t.UID, ResourceUID: m.resourceUIDs[name],
			Start: t.Start, Finish: t.Finish, Units: decimal(units), Work: isoDuration(int64(units*seconds + 0.5)),
		})
	}
}
