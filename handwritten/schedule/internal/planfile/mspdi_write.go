package planfile

import (
	"cmp"
	"encoding/xml"
	"maps"
	"slices"
	"strconv"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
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
		Fields: []xmlField{{FieldID: idField, FieldName: "Text1", Alias: idAlias}},
	}
	m.file.CalendarUID = m.calendarUID(w.Clock.Project, "Standard")
	m.numberTasks()
	m.addResources()
	m.addProjectTask(extent)
	for i := range w.Rows {
		if err := m.addTask(i, &w.Rows[i]); err != nil {
			return "", err
		}
	}
	if len(w.Options.Projects) > 0 {
		w.notes.add("MS Project will not see the dates and weights of projects")
	}
	settings := w.constraints()
	settings.StartDate = w.Options.StartDate
	var err error
	if m.file.Comment, err = comment(projectComment{settings, m.file.StartDate}); err != nil {
		return "", err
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
		out := xmlResource{UID: whole(i + 1), ID: whole(i + 1), Name: name, Type: flag(resource.RenewableOrDefault()), MaxUnits: decimal(request.PeakCapacity(resource))}
		if resource.RenewableOrDefault() {
			base := m.calendarUID(cmp.Or(m.Clock.ResourceCalendar(name), m.Clock.Project), "")
			out.CalendarUID = whole(len(m.file.Calendars) + 1)
			m.file.Calendars = append(m.file.Calendars, xmlCalendar{UID: out.CalendarUID, Name: name, IsBaseCalendar: "0", BaseCalendarUID: base})
		}
		m.file.Resources, m.resourceUIDs[name] = append(m.file.Resources, out), out.UID
	}
}

func (m *mspdiWriter) addProjectTask(extent calendar.Span) {
	m.file.Tasks = append(m.file.Tasks, xmlTask{
		UID: "0", ID: "0", Name: m.Name, OutlineLevel: "0", Summary: "1", Start: extent.From.String(), Finish: extent.To.String(),
		Duration: isoDuration(m.Clock.Project.Work(extent.From, extent.To)), DurationFormat: m.format(working),
	})
}

func (m *mspdiWriter) format(pace pace) string {
	switch pace {
	case elapsedDays:
		return whole(formatDays + 1)
	case elapsedHours:
		return whole(formatHours + 1)
	}
	return whole(map[gen.TimeUnit]int{gen.TimeUnitDay: formatDays, gen.TimeUnitHour: formatHours, gen.TimeUnitMinute: formatMinutes}[m.Options.TimeUnitOrDefault()])
}

func (m *mspdiWriter) addTask(i int, row *planview.Row) error {
	m.noteChoices(row)
	work := row.Calendar.Work(row.Dates.From, row.Dates.To)
	t := xmlTask{
		UID: m.taskUIDs[row], ID: whole(i + 1), Name: row.Name, Active: "1", Manual: "0", Type: "1", OutlineLevel: whole(row.Depth + 1),
		Start: row.Dates.From.String(), Finish: row.Dates.To.String(), Duration: isoDuration(work), DurationFormat: m.format(m.paceOf(row.Calendar)),
		Milestone: flag(row.IsMilestone()), Summary: flag(row.IsSummary), Critical: flag(row.Critical), ConstraintType: "0", CalendarUID: "-1",
		FreeSlack:  whole(m.Seconds(row.FreeFloat, row.IsElapsed()) / tenthOfMinute),
		TotalSlack: whole(m.Seconds(row.TotalFloat, row.IsElapsed()) / tenthOfMinute),
	}
	if t.UID != row.ID {
		t.ExtendedAttribute = []xmlField{{FieldID: idField, Value: row.ID}}
	}
	driven, exact := m.addLinks(&t, row)
	if !row.IsSummary {
		m.addCalendar(&t, row)
		m.addDates(&t, row, driven)
		m.addAssignments(&t, row, work)
	}
	if deadline := cmp.Or(m.moment(row.Deadline, true), m.date(row.Timing().FinishBy, true)); deadline != 0 && t.ConstraintType != whole(mustStartOn) {
		t.Deadline = deadline.String()
	}
	err := m.addComment(&t, row, exact)
	m.file.Tasks = append(m.file.Tasks, t)
	return err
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

// addLinks reports whether the links that it writes give the row its start, and whether they are just the row's own.
func (m *mspdiWriter) addLinks(t *xmlTask, row *planview.Row) (driven, exact bool) {
	exact = true
	linked := map[*planview.Row]bool{}
	for _, l := range row.Links {
		pair := l.From.ID + " to " + row.ID
		switch {
		case row.Timing().SpansLinks != nil || l.From.Timing().SpansLinks != nil:
			m.notes.add("MS Project will not see the links of a level of effort", pair)
			exact = false
			continue
		case linked[l.From]:
			m.notes.add("MS Project allows one link between two tasks, and will see only the first", pair)
			exact = false
			continue
		case l.MaxLag != nil:
			m.notes.add("MS Project has no maximum lags, and will not see these", pair)
		}
		lag, days := m.lag(row, l)
		linked[l.From], driven = true, driven || drives(row, l, lag, days)
		exact = exact && l.MaxLag == nil && lag == l.LagSeconds && (lag == 0 || days == l.Calendar)
		t.PredecessorLink = append(t.PredecessorLink, xmlLink{
			PredecessorUID: m.taskUIDs[l.From], Type: whole(slices.Index(mspdiLinkTypes[:], linkNames[l.Type])),
			LinkLag: whole(lag / tenthOfMinute), LagFormat: m.format(m.paceOf(days)),
		})
	}
	return driven, exact
}

// lag returns seconds of the successor's calendar, on which MS Project counts them. There they may have to be fewer.
func (m *mspdiWriter) lag(row *planview.Row, l planview.Link) (lag int64, days *calendar.Calendar) {
	days, lag = m.Clock.Project, l.LagSeconds
	if l.Elapsed {
		days = l.Calendar
	} else if !row.IsElapsed() {
		days = row.Calendar
	}
	if from, to := row.Ends(l); row.Calendar.Work(days.Add(from, lag), to) < 0 && row.Status == nil && !isBound(m.timing(row)) {
		m.notes.add("MS Project will see shorter lags, which keep the dates on the successor's calendar", l.From.ID+" to "+row.ID)
		if row.IsElapsed() {
			days = row.Calendar
		}
		lag = days.Work(from, to)
	}
	return lag - (lag%tenthOfMinute+tenthOfMinute)%tenthOfMinute, days
}

// isBound reports whether a row has its dates whatever its links say.
func isBound(timing gen.Timing) bool {
	return timing.FixedStart != nil || timing.Mandatory != nil && *timing.Mandatory
}

// addDates pins what links do not explain, such as levelling, so that recalculating moves nothing.
func (m *mspdiWriter) addDates(t *xmlTask, row *planview.Row, driven bool) {
	switch timing := m.timing(row); {
	case row.IsDone():
		t.ActualStart, t.ActualFinish, t.PercentComplete = t.Start, t.Finish, "100"
	case row.IsBegun():
		t.ActualStart = t.Start
	case timing.FixedStart != nil:
		t.Manual = "1"
	case isBound(timing):
		t.ConstraintType, t.ConstraintDate = whole(mustStartOn), t.Start
	case !driven && (!m.startsWithPlan(row) || row.Calendar != m.Clock.Project):
		t.ConstraintType, t.ConstraintDate = whole(startNoEarlierThan), t.Start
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
