package planfile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/sosodev/duration"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

type mspdiReader struct {
	*Plan
	values
	file *xmlProject
	// level drops the delays of MS Project's own levelling.
	level, exported bool
	// These are by UID.
	calendarNames, resourceNames, ids map[string]string
	sources                           map[string]*xmlTask
	assignments                       map[string][]xmlAssignment
	calendars                         map[string]*xmlCalendar
	// recurrenceDays counts the days searched for recurring exceptions.
	recurrenceDays int
}

func isTrue(flag string) bool {
	flag = strings.TrimSpace(flag)
	return flag == "1" || strings.EqualFold(flag, "true")
}

func isFalse(flag string) bool { return strings.TrimSpace(flag) != "" && !isTrue(flag) }

func (p *Plan) readMSPDI(text string, options ReadOptions) error {
	r := &mspdiReader{
		Plan: p, file: &xmlProject{}, level: options.Level != nil && *options.Level,
		calendarNames: map[string]string{}, resourceNames: map[string]string{}, ids: map[string]string{},
		sources: map[string]*xmlTask{}, assignments: map[string][]xmlAssignment{}, calendars: map[string]*xmlCalendar{},
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := decoder.Decode(r.file); err != nil {
		return fmt.Errorf("this is not well-formed MS Project XML, or is cut short: %w", err)
	}
	if root := r.file.XMLName.Local; root != "Project" {
		return fmt.Errorf("this XML is a <%.40s>, not the <Project> that MS Project saves; from Primavera, export XER", root)
	}
	for _, step := range []func(){r.readProject, r.readCalendars, r.readResources, r.readTasks} {
		if step(); r.err != nil {
			return r.err
		}
	}
	if p.constraints.StartDate == nil {
		return errors.New("the project has no StartDate; pass start_date")
	}
	p.excuseIdleResources()
	return nil
}

func (r *mspdiReader) readProject() {
	r.place, r.exactDates = "the project", true
	r.Name = cmp.Or(r.file.Title, strings.TrimSuffix(r.file.Name, ".xml"))
	if r.daySeconds = r.number("MinutesPerDay", r.file.MinutesPerDay, 480) * calendar.Minute; r.daySeconds <= 0 || r.daySeconds > calendar.Day {
		r.fail("MinutesPerDay must be between 1 and 1440")
	}
	c := &r.constraints
	c.StartDate = cmp.Or(dateText(r.date("StartDate", r.file.StartDate)), c.StartDate)
	c.HoursPerDay, c.Rules, c.LevelResources = new(r.daySeconds/calendar.Hour), new(gen.RulesMsproject), new(false)
	if c.StartDate == nil {
		for i := range r.file.Tasks {
			c.StartDate = sooner(c.StartDate, r.date("Start", r.file.Tasks[i].Start))
		}
	}
	if r.number("CriticalSlackLimit", r.file.CriticalSlackLimit, 0) != 0 {
		r.notes.add(criticalLimit)
	}
	r.applyProjectComment()
}

// field returns a task's value for the custom field with that alias.
func (r *mspdiReader) field(t *xmlTask, alias string) string {
	for _, value := range t.ExtendedAttribute {
		if slices.ContainsFunc(r.file.Fields, func(f xmlField) bool { return f.Alias == alias && f.FieldID == value.FieldID }) {
			return value.Value
		}
	}
	return ""
}

func (r *mspdiReader) readResources() {
	for _, a := range r.file.Assignments {
		r.assignments[a.TaskUID] = append(r.assignments[a.TaskUID], a)
	}
	for _, source := range r.file.Resources {
		if source.UID == "0" && source.Name == "" || source.Type == "2" || isTrue(source.IsCostResource) {
			continue
		}
		name := uniqueName(r.resources, source.Name, source.UID)
		r.place, r.resourceNames[source.UID] = "resource "+name, name
		resource := gen.Resource{Capacity: gen.CapacityNumber(roundAmount(r.number("MaxUnits", source.MaxUnits, 1)))}
		if source.Type == "0" {
			resource.Renewable = new(false)
		} else if base, known := r.calendarNames[source.CalendarUID]; known {
			resource.Calendar = &gen.Calendar{Base: &base}
		}
		if periods := source.AvailabilityPeriods; periods != nil && len(periods.AvailabilityPeriod) > 1 {
			r.notes.add("availability that changes over time is not followed; MaxUnits holds throughout", name)
		}
		r.resources[name] = resource
	}
}

// roundAmount keeps what a percentage with two decimals can say.
func roundAmount(amount float64) float64 { return math.Round(max(amount, 0)*1e4) / 1e4 }

func (r *mspdiReader) readTasks() {
	var kept []*xmlTask
	taken := map[string]bool{}
	for i := range r.file.Tasks {
		source := &r.file.Tasks[i]
		source.UID = strings.TrimSpace(source.UID)
		switch {
		case isTrue(source.IsNull), source.UID == "0" && (isTrue(source.Summary) || source.OutlineLevel == "0"):
		case source.UID == "" || r.sources[source.UID] != nil:
			r.place = fmt.Sprintf("task %.60q", source.Name)
			r.fail("its UID %q is missing or used twice", source.UID)
		case isFalse(source.Active):
			r.notes.add("inactive tasks were left out", source.UID)
			r.sources[source.UID] = source
		default:
			id := uniqueName(taken, cmp.Or(r.field(source, idAlias), source.UID), source.UID)
			r.ids[source.UID], r.sources[source.UID], taken[id], kept = id, source, true, append(kept, source)
		}
	}
	var outline outliner
	for _, source := range kept {
		r.place = fmt.Sprintf("task UID %s (%.60q)", source.UID, source.Name)
		r.tasks = append(r.tasks, r.readTask(source))
		outline.add(r.tasks, r.number("OutlineLevel", source.OutlineLevel, 1))
	}
	r.fitCapacities(r.level && !r.exported)
}

func (r *mspdiReader) readTask(source *xmlTask) task {
	t := task{
		id: r.ids[source.UID], name: source.Name, modes: []mode{{seconds: r.seconds("Duration", source.Duration)}},
		pace: r.pace(source.DurationFormat), stored: calendar.Span{From: r.date("Start", source.Start), To: r.date("Finish", source.Finish)},
	}
	if base, known := r.calendarNames[source.CalendarUID]; known {
		t.calendar = &gen.Calendar{Base: &base}
		if isTrue(source.IgnoreResourceCalendar) {
			t.timing.IgnoreResourceCalendars = new(true)
		}
	} else if source.CalendarUID != "" && source.CalendarUID != "-1" {
		r.notes.add("tasks whose calendar is not in the file follow the project's", t.id)
	}
	if source.Duration == "" && !isTrue(source.Summary) && !isTrue(source.Milestone) {
		r.notes.add("tasks without a Duration take no time", t.id)
	}
	if isTrue(source.IsSubproject) {
		r.notes.add("subprojects kept in other files were not read", t.id)
	}
	r.readAssignments(&t, source)
	if r.applyTaskComment(&t, source) {
		return t
	}
	for _, l := range source.PredecessorLink {
		r.readLink(&t, source, l)
	}
	r.readConstraint(&t, source)
	r.readProgress(&t, source)
	return t
}

func (r *mspdiReader) seconds(field, text string) float64 {
	if text = strings.TrimSpace(text); text == "" {
		return 0
	}
	d, err := duration.Parse(text)
	if err != nil || d.Negative || d.Years > 0 || d.Months > 0 {
		r.fail("%s %.40q is not a duration such as PT8H0M0S", field, text)
		return 0
	}
	return math.Round((d.Weeks*5+d.Days)*r.daySeconds + d.Hours*calendar.Hour + d.Minutes*calendar.Minute + d.Seconds)
}

func (r *mspdiReader) format(text string) int {
	return int(r.number("format", text, formatDays)) % formatEstimated
}

func (r *mspdiReader) pace(format string) pace {
	switch code := r.format(format); {
	case code <= formatMinutes || code%2 == 1:
		return working
	case code < formatDays:
		return elapsedHours
	}
	return elapsedDays
}

// readAssignments also lets a task last until its last assignment ends, where those differ in delay or calendar.
func (r *mspdiReader) readAssignments(t *task, source *xmlTask) {
	var last *gen.Calendar
	var lastFinish string
	var span, lastSpan float64
	delayed, calendars := false, map[string]bool{}
	for _, a := range r.assignments[source.UID] {
		name, known := r.resourceNames[a.ResourceUID]
		if !known {
			continue
		}
		units := r.number("an assignment's Units", a.Units, 1)
		t.demand(name, roundAmount(units))
		resource := r.resources[name]
		if resource.Renewable != nil || units <= 0 {
			continue
		}
		delay := r.number("Delay", a.Delay, 0)
		if !r.level {
			delay += r.number("LevelingDelay", a.LevelingDelay, 0)
		}
		own := math.Round(delay*tenthOfMinute + r.seconds("Work", a.Work)/units)
		span, delayed = max(span, own), delayed || delay > 0
		calendars[r.calendarInEffect(resource.Calendar)] = true
		if a.Finish > lastFinish {
			last, lastFinish, lastSpan = resource.Calendar, a.Finish, own
		}
	}
	switch {
	case t.pace.isElapsed() || t.timing.IgnoreResourceCalendars != nil:
	case len(calendars) > 1 && t.calendar == nil && lastSpan > 0:
		r.notes.add("tasks whose resources have different calendars follow the one that finishes last", t.id)
		t.calendar, t.modes[0].seconds, t.timing.IgnoreResourceCalendars = last, lastSpan, new(true)
	case len(calendars) > 1:
		r.notes.add("tasks whose resources have different calendars are worked only when all of them are", t.id)
	case delayed:
		r.notes.add("tasks with delayed assignments hold all their resources from start to finish", t.id)
		t.modes[0].seconds = max(t.modes[0].seconds, span)
	}
}

func (r *mspdiReader) readConstraint(t *task, source *xmlTask) {
	kind, date := int(r.number("ConstraintType", source.ConstraintType, asSoonAsPossible)), r.date("ConstraintDate", source.ConstraintDate)
	if kind < asSoonAsPossible || kind > finishNoLaterThan || kind > asLateAsPossible && date == 0 {
		r.notes.add("constraints of an unknown type or without a date were left out", t.id)
		kind = asSoonAsPossible
	}
	switch kind {
	case asLateAsPossible:
		t.timing.AsLateAsPossible = new(true)
	case mustStartOn, startNoEarlierThan:
		// A release cannot say that the date counts in place of the project's start.
		if start := r.constraints.StartDate; !r.exported && start != nil && date.String() <= *start && !isTrue(source.Summary) {
			t.timing.StartAfter = dateText(date)
		} else {
			t.startNoEarlier(date)
		}
	case mustFinishOn, finishNoEarlierThan:
		t.timing.FinishAfter = dateText(date)
	}
	switch kind {
	case mustStartOn, startNoLaterThan:
		t.timing.StartBy = dateText(date)
	case mustFinishOn, finishNoLaterThan:
		t.timing.FinishBy = dateText(date)
	}
	deadline := r.date("Deadline", source.Deadline)
	if (t.timing.StartBy != nil || t.timing.FinishBy != nil) && !isFalse(r.file.HonorConstraints) {
		t.timing.Mandatory = new(true)
		if deadline != 0 {
			r.notes.add("the deadlines of tasks with a binding constraint date were left out", t.id)
		}
	} else {
		t.timing.FinishBy = sooner(t.timing.FinishBy, deadline)
	}
	if delay := r.number("LevelingDelay", source.LevelingDelay, 0); delay > 0 && !r.level {
		t.timing.DelayMinutes = new(delay * tenthOfMinute / calendar.Minute)
	}
}

func (r *mspdiReader) readProgress(t *task, source *xmlTask) {
	began, ended := r.date("ActualStart", source.ActualStart), r.date("ActualFinish", source.ActualFinish)
	switch manual := isTrue(source.Manual) || isTrue(source.ExternalTask); {
	case isTrue(source.Summary):
		if manual {
			t.startNoEarlier(t.stored.From)
		}
	case ended != 0:
		t.timing.ActualStart, t.timing.ActualEnd = dateText(cmp.Or(began, t.stored.From)), dateText(ended)
	case manual && t.stored.From != 0:
		t.timing.FixedStart, t.timing.FixedEnd = dateText(t.stored.From), dateText(t.stored.To)
	case began != 0:
		t.timing.ActualStart = dateText(began)
		if resume := r.date("Resume", source.Resume); resume != 0 && source.RemainingDuration != "" {
			t.timing.Resume, t.timing.RemainingMinutes = dateText(resume), new(r.seconds("RemainingDuration", source.RemainingDuration)/calendar.Minute)
		}
	}
}
