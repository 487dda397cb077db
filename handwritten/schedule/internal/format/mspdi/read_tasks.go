package mspdi

import (
	"cmp"
	"math"
	"slices"

	"github.com/sosodev/duration"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// task is a row with its elements. An inactive one is not in the outline.
type task struct {
	*outline.Row
	source             element
	uid, calendarName  string
	links, assignments []element
	// duration is the file's, which assignments may lengthen.
	duration float64
	// commented is set if an export's comment stands in for its fields.
	inactive, commented bool
}

func (r *reader) at(t *task) { r.At("task UID %.20s (%.60q)", t.uid, t.Name) }

// listTasks reads what links need of their predecessors.
func (r *reader) listTasks() {
	taken := map[string]bool{}
	for source := range r.file.Child("Tasks").All("Task") {
		t := &task{Row: &outline.Row{Name: source.Child("Name").Text()}, source: source, uid: source.Get("UID"), inactive: isFalse(source.Get("Active"))}
		if r.at(t); is(source, "IsNull") || t.uid == "0" && (is(source, "Summary") || source.Get("OutlineLevel") == "0") {
			continue
		}
		if t.uid == "" || r.tasks[t.uid] != nil {
			r.Fail("its UID is missing or used twice")
		}
		for l := range source.All("PredecessorLink") {
			if r.links++; r.Within(r.links, outline.MaxLinks, "links") {
				t.links = append(t.links, l)
			}
		}
		t.duration, t.Pace = r.seconds(source, "Duration"), r.pace(source.Get("DurationFormat"))
		t.Seconds, t.Dates = t.duration, calendar.Span{From: r.date(source, "Start"), To: r.date(source, "Finish")}
		if r.tasks[t.uid] = t; !r.Within(len(r.tasks), gen.LimitActivities, "tasks") {
			return
		}
		if t.inactive {
			r.Warnings.Add(outline.Inactive, t.uid)
			continue
		}
		t.ID = outline.UniqueName(taken, cmp.Or(r.ownID(source), t.uid), t.uid)
		taken[t.ID], r.order, r.Rows = true, append(r.order, t), append(r.Rows, t.Row)
	}
	for a := range r.file.Child("Assignments").All("Assignment") {
		if t := r.tasks[a.Get("TaskUID")]; t != nil && r.Within(len(t.assignments), 10*gen.LimitResources, "assignments of one task") {
			t.assignments = append(t.assignments, a)
		}
	}
}

func (r *reader) ownID(source element) (id string) {
	for field := range source.All("ExtendedAttribute") {
		if field.Get("FieldID") == r.idField {
			id = field.Get("Value")
		} else {
			r.Warnings.Add(outline.NotCarried, "custom fields")
		}
	}
	return id
}

func (r *reader) readTasks() {
	var levels outline.Levels
	for _, t := range r.order {
		r.at(t)
		levels.Add(t.Row, r.number(t.source, "OutlineLevel", 1))
		r.readFields(t)
		r.readAssignments(t)
		if t.commented = r.applyComment(t); !t.commented {
			for _, l := range t.links {
				r.readLink(t, l)
			}
			r.readConstraint(t)
			r.readProgress(t)
		}
	}
}

func (r *reader) readFields(t *task) {
	source, uid := t.source, t.source.Get("CalendarUID")
	if t.calendarName = r.calendarNames[uid]; t.calendarName != "" {
		t.Calendar, t.Timing.IgnoreResourceCalendars = &gen.Calendar{Base: &t.calendarName}, outline.Optional(is(source, "IgnoreResourceCalendar"))
	} else if uid != "" && uid != "-1" {
		r.Warnings.Add("tasks whose calendar is not in the file follow the project's", t.ID)
	}
	if source.Get("Duration") == "" && !is(source, "Summary") && !is(source, "Milestone") {
		r.Warnings.Add("tasks without a Duration take no time", t.ID)
	}
	if is(source, "IsSubproject") {
		r.Warnings.Add("subprojects kept in other files were not read", t.ID)
	}
	t.Notes, t.Priority = source.Child("Notes").Text(), r.number(source, "Priority", normalPriority)-normalPriority
	if t.Cost = r.number(source, "Cost", 0) / cents; t.Cost == 0 {
		t.Cost = r.number(source, "FixedCost", 0) / cents
	}
	if t.Cost < 0 || is(source, "Summary") && r.number(source, "FixedCost", 0) != 0 {
		r.Warnings.Add("negative costs, and the fixed costs of summaries, were left out", t.ID)
	}
	for b := range source.All("Baseline") {
		if r.number(b, "Number", 0) != 0 {
			r.Warnings.Add(outline.NotCarried, "baselines 1 to 10")
			continue
		}
		t.Baseline = &outline.Baseline{Seconds: r.seconds(b, "Duration"), Cost: max(r.number(b, "Cost", 0), 0) / cents}
		t.Baseline.Dates = calendar.Span{From: r.date(b, "Start"), To: r.date(b, "Finish")}
	}
	r.nameLosses(source)
}

func (r *reader) seconds(source element, field string) float64 {
	text := source.Get(field)
	if text == "" || text == "PT0H0M0S" {
		return 0
	}
	d, err := duration.Parse(text)
	if err != nil || d.Negative || d.Years > 0 || d.Months > 0 {
		r.Fail("%s %.40q is not a duration such as PT8H0M0S", field, text)
		return 0
	}
	return math.Round((d.Weeks*5+d.Days)*r.DaySeconds + d.Hours*calendar.Hour + d.Minutes*calendar.Minute + d.Seconds)
}

func (r *reader) format(text string) int {
	return int(r.Number("format", text, formatDays)) % formatEstimated
}

func (r *reader) pace(format string) outline.Pace {
	switch code := r.format(format); {
	case code <= formatMinutes || code%2 == 1:
		return outline.Working
	case code < formatDays:
		return outline.ElapsedHours
	}
	return outline.ElapsedDays
}

// readAssignments also lets a task last until its last assignment ends, where those differ in delay or calendar.
func (r *reader) readAssignments(t *task) {
	var last *gen.Calendar
	var lastFinish string
	var span, lastSpan float64
	delayed, calendars := false, map[string]bool{}
	for _, a := range t.assignments {
		name, known := r.resourceNames[a.Get("ResourceUID")]
		if r.nameLosses(a); !known {
			continue
		}
		units, resource := r.number(a, "Units", 1), r.Resources[name]
		if t.Demand(name, outline.RoundAmount(units)); resource.Renewable != nil || units <= 0 {
			continue
		}
		if contour := r.number(a, "WorkContour", 0); contour > 0 && contour < 8 {
			r.Warnings.Add(outline.NotCarried, "work contours")
		}
		delay := r.number(a, "Delay", 0)
		if !r.level {
			delay += r.number(a, "LevelingDelay", 0)
		}
		own := math.Round(delay*tenthOfMinute + r.seconds(a, "Work")/units)
		span, delayed, calendars[r.calendarInEffect(resource.Calendar)] = max(span, own), delayed || delay > 0, true
		if finish := a.Get("Finish"); finish > lastFinish {
			last, lastFinish, lastSpan = resource.Calendar, finish, own
		}
	}
	switch {
	case t.Pace.IsElapsed() || t.Timing.IgnoreResourceCalendars != nil:
	case len(calendars) > 1 && t.Calendar == nil && lastSpan > 0:
		r.Warnings.Add("tasks whose resources have different calendars follow the one that finishes last", t.ID)
		t.Calendar, t.Seconds, t.Timing.IgnoreResourceCalendars = last, lastSpan, new(true)
	case len(calendars) > 1:
		r.Warnings.Add("tasks whose resources have different calendars are worked only when all of them are", t.ID)
	case delayed:
		r.Warnings.Add("tasks with delayed assignments hold all their resources from start to finish", t.ID)
		t.Seconds = max(t.Seconds, span)
	}
}

func (r *reader) readConstraint(t *task) {
	kind, date := int(r.number(t.source, "ConstraintType", asSoonAsPossible)), r.date(t.source, "ConstraintDate")
	if kind < asSoonAsPossible || kind > finishNoLaterThan || kind > asLateAsPossible && date == 0 {
		r.Warnings.Add("constraints of an unknown type or without a date were left out", t.ID)
		kind = asSoonAsPossible
	}
	switch kind {
	case asLateAsPossible:
		t.Timing.AsLateAsPossible = new(true)
	case mustStartOn, startNoEarlierThan:
		// A release cannot say that the date counts in place of the project's start.
		if start := r.Constraints.StartDate; !r.exported && start != nil && date.String() <= *start && !is(t.source, "Summary") {
			t.Timing.StartAfter = outline.DateText(date)
		} else {
			t.StartNoEarlier(date)
		}
	case mustFinishOn, finishNoEarlierThan:
		t.Timing.FinishAfter = outline.DateText(date)
	}
	switch kind {
	case mustStartOn, startNoLaterThan:
		t.Timing.StartBy = outline.DateText(date)
	case mustFinishOn, finishNoLaterThan:
		t.Timing.FinishBy = outline.DateText(date)
	}
	if deadline := r.date(t.source, "Deadline"); t.Timing.StartBy == nil && t.Timing.FinishBy == nil || !r.honorsConstraints {
		t.Timing.FinishBy = outline.Sooner(t.Timing.FinishBy, deadline)
	} else if t.Timing.Mandatory = new(true); deadline != 0 {
		r.Warnings.Add("the deadlines of tasks with a binding constraint date were left out", t.ID)
	}
	if delay := r.number(t.source, "LevelingDelay", 0); delay > 0 && !r.level {
		t.Timing.DelayMinutes = new(delay * tenthOfMinute / calendar.Minute)
	}
}

func (r *reader) readProgress(t *task) {
	source := t.source
	began, ended := r.date(source, "ActualStart"), r.date(source, "ActualFinish")
	switch manual := is(source, "Manual") || is(source, "ExternalTask"); {
	case is(source, "Summary"):
		if manual {
			t.StartNoEarlier(t.Dates.From)
		}
	case ended != 0:
		t.Timing.ActualStart, t.Timing.ActualEnd = outline.DateText(min(cmp.Or(began, t.Dates.From, ended), ended)), outline.DateText(ended)
	case began != 0:
		t.Timing.ActualStart = outline.DateText(began)
		if resume := r.date(source, "Resume"); resume != 0 && source.Get("RemainingDuration") != "" {
			t.Timing.Resume, t.Timing.RemainingMinutes = outline.DateText(max(resume, began)), new(r.seconds(source, "RemainingDuration")/calendar.Minute)
		}
	case manual && t.Dates.From != 0:
		t.Timing.FixedStart, t.Timing.FixedEnd = outline.DateText(t.Dates.From), outline.DateText(t.Dates.To)
	}
}

// readWork reads what takes calendars to understand: a percentage without dates, and splits.
func (r *reader) readWork() {
	for _, t := range r.order {
		if r.at(t); t.commented || t.Summary {
			continue
		}
		days, percent := r.DaysOf(t.Row), min(max(r.number(t.source, "PercentComplete", 0), 0), 100)
		began := r.TimingDate(t.Timing.ActualStart, false)
		r.readSplits(t, days)
		switch resume := r.TimingDate(t.Timing.Resume, false); {
		case t.Timing.ActualEnd != nil:
		case resume != 0:
			t.Timing.PercentComplete = outline.Optional(percent)
			if done := t.duration - *t.Timing.RemainingMinutes*calendar.Minute; t.Timing.Pauses == nil && done > 0 {
				outline.AddPause(&t.Timing, days, calendar.Span{From: cmp.Or(r.date(t.source, "Stop"), days.Add(began, int64(done))), To: resume})
			}
		case percent > 0:
			t.Timing.FixedStart, t.Timing.FixedEnd = nil, nil
			r.SetProgress(t.Row, percent, began, 0)
		}
	}
}

// readSplits finds the times at which no assignment works. They are splits if the Duration leaves them out.
func (r *reader) readSplits(t *task, days *outline.Days) {
	idle := days.Work(t.Dates.From, t.Dates.To) - int64(t.Seconds)
	if t.Dates.From == 0 || t.Dates.To == 0 || idle <= 0 || t.Seconds == 0 || t.Timing.FixedStart != nil {
		return
	}
	var worked []calendar.Span
	for _, a := range t.assignments {
		for data := range a.All("TimephasedData") {
			if kind := data.Get("Type"); (kind == remainingWork || kind == actualWork) && r.seconds(data, "Value") > 0 {
				worked = append(worked, calendar.Span{From: r.date(data, "Start"), To: r.date(data, "Finish")})
			}
		}
	}
	slices.SortFunc(worked, func(a, b calendar.Span) int { return cmp.Compare(a.From, b.From) })
	var split gen.Timing
	for i, until := 0, t.Dates.From; i < len(worked) && worked[i].From < t.Dates.To; i, until = i+1, max(until, worked[i].To) {
		outline.AddPause(&split, days, calendar.Span{From: until, To: worked[i].From})
		idle -= max(days.Work(until, worked[i].From), 0)
	}
	if idle == 0 && len(split.Pauses) <= 1000 {
		t.Timing.Pauses = split.Pauses
	}
}

// applyComment reports whether the task has one that still holds.
func (r *reader) applyComment(t *task) bool {
	var c taskComment
	if !readComment(r, t.source, &c) {
		return false
	}
	if t.Project, t.Estimate, t.Interruptible = c.Project, c.Estimate, c.Interruptible; c.Digest != digest(t.source, t.links) {
		r.Warnings.Add("tasks that were edited since their export follow their fields, not their comments", t.ID)
		return false
	}
	timing := cmp.Or(c.Timing, &gen.Timing{})
	timing.IgnoreResourceCalendars = t.Timing.IgnoreResourceCalendars
	t.Timing, t.Release, t.Deadline, t.Due = *timing, moment(c.Release), moment(c.Deadline), moment(c.Due)
	for _, kept := range c.Links {
		kind, known := outline.ParseLinkType(kept.Type)
		if r.links++; !known {
			r.Fail("the link's type %.20q is not FS, SS, FF or SF", kept.Type)
		}
		if from := r.predecessor(t, kept.UID); from != nil && !from.inactive && r.Within(r.links, 2*outline.MaxLinks, "links") {
			t.Links = append(t.Links, outline.Link{
				From: from.ID, Type: kind, Lag: kept.Seconds, MaxLag: kept.MaxSeconds, Pace: r.pace(kept.Format), Calendar: r.calendarNames[kept.CalendarUID],
			})
		}
	}
	return true
}

func moment(text gen.MomentString) gen.Moment {
	if text == "" {
		return nil
	}
	return text
}

func (r *reader) predecessor(t *task, uid string) *task {
	if r.tasks[uid] == nil {
		r.Warnings.Add("links from tasks that are not in the file were left out", uid+" to "+t.ID)
	}
	return r.tasks[uid]
}

func (r *reader) linkType(source element) outline.LinkType {
	code := r.Number("the link's Type", source.Get("Type"), 1)
	if code < 0 || code > 3 {
		r.Fail("the link's Type %v is not 0 (FF), 1 (FS), 2 (SF) or 3 (SS)", code)
		return outline.FS
	}
	return linkTypes[int(code)]
}

func (r *reader) readLink(t *task, source element) {
	from := r.predecessor(t, source.Get("PredecessorUID"))
	if from == nil || from.inactive {
		r.bridge(t, source)
		return
	}
	format := source.Get("LagFormat")
	l := outline.Link{From: from.ID, Type: r.linkType(source), Lag: r.number(source, "LinkLag", 0), Pace: r.pace(format), Calendar: t.calendarName}
	if code := r.format(format); code == formatPercent || code == formatPercent+1 {
		l.Lag, l.Pace = math.Round(l.Lag/100*from.duration), cmp.Or(from.Pace, l.Pace)
	} else {
		l.Lag *= tenthOfMinute
	}
	t.Links = append(t.Links, l)
}

// maxBridged bounds the links that one link from an inactive task is followed through.
const maxBridged = 100

// bridge follows finish-to-start links through inactive tasks, as MS Project does from
// 2013 on. The file does not say which version saved it, but its dates show whether it did so.
func (r *reader) bridge(t *task, first element) {
	open, seen := []element{first}, map[*task]bool{nil: true}
	for next := 0; next < min(len(open), maxBridged) && r.Within(r.links, gen.LimitLinks, "links through inactive tasks"); next++ {
		from := r.tasks[open[next].Get("PredecessorUID")]
		if r.links++; seen[from] || r.linkType(open[next]) != outline.FS {
			continue
		}
		if seen[from] = true; from.inactive {
			open = append(open, from.links[:min(len(from.links), maxBridged)]...)
		} else if from.Dates.To != 0 && from.Dates.To <= t.Dates.From && from != t {
			t.AddLink(outline.Link{From: from.ID})
			r.Warnings.Add("links through inactive tasks were joined up", from.ID+" to "+t.ID)
		}
	}
}
