package mspdi

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/sosodev/duration"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// task is a row with its elements. An inactive one is not in the outline.
type task struct {
	*outline.Row
	source             element
	uid                string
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
	for source := range r.each(r.file.Child("Tasks"), "Task") {
		t := &task{Row: &outline.Row{Name: source.Child("Name").Text()}, source: source, uid: source.Get("UID"), inactive: isFalse(source, "Active")}
		if r.at(t); outline.Is(source, "IsNull") || t.uid == "0" && (outline.Is(source, "Summary") || source.Get("OutlineLevel") == "0") {
			continue
		}
		if t.uid == "" || r.tasks[t.uid] != nil {
			r.Fail("its UID is missing or used twice")
		}
		for l := range r.each(source, "PredecessorLink") {
			t.links = append(t.links, l)
			r.Count(1, outline.MaxLinks, "links")
		}
		t.duration, t.Pace = r.seconds(source, "Duration"), pace(r.format(source, "DurationFormat"))
		t.Seconds, t.Dates, r.tasks[t.uid] = t.duration, r.dates(source), t
		if r.Count(1, gen.LimitActivities, "tasks"); t.inactive {
			r.Warn(outline.Inactive, t.uid)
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
			r.Warn(outline.NotCarried, "custom fields")
		}
	}
	return id
}

func (r *reader) readTasks() {
	var levels outline.Levels
	for _, t := range r.order {
		r.at(t)
		levels.Add(t.Row, r.Number(t.source, "OutlineLevel", 1))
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
	source, uid, isSummary := t.source, t.source.Get("CalendarUID"), outline.Is(t.source, "Summary")
	t.Calendar = r.Calendar(uid)
	t.Timing.IgnoreResourceCalendars = request.Optional(t.Calendar != nil && outline.Is(source, "IgnoreResourceCalendar"))
	t.Notes, t.Priority = source.Child("Notes").Text(), r.Number(source, "Priority", normalPriority)-normalPriority
	fixedCost := r.Number(source, "FixedCost", 0)
	t.Cost = cmp.Or(r.Number(source, "Cost", 0), fixedCost) / cents
	r.WarnIf(t.Calendar == nil && uid != "" && uid != "-1", "tasks whose calendar is not in the file follow the project's", t.ID)
	r.WarnIf(source.Get("Duration") == "" && !isSummary && !outline.Is(source, "Milestone"), "tasks without a Duration take no time", t.ID)
	r.WarnIf(outline.Is(source, "IsSubproject"), "subprojects kept in other files were not read", t.ID)
	r.WarnIf(t.Cost < 0 || isSummary && fixedCost != 0, "negative costs, and the fixed costs of summaries, were left out", t.ID)
	for b := range source.All("Baseline") {
		if r.Number(b, "Number", 0) != 0 {
			r.Warn(outline.NotCarried, "baselines 1 to 10")
			continue
		}
		t.Baseline = &outline.Baseline{Seconds: r.seconds(b, "Duration"), Cost: max(r.Number(b, "Cost", 0), 0) / cents}
		t.Baseline.Dates = r.dates(b)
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

func (r *reader) format(source element, field string) int {
	return int(r.Number(source, field, formatDays)) % formatEstimated
}

func pace(format int) outline.Pace {
	switch {
	case format <= formatMinutes || format%2 == 1:
		return outline.Working
	case format < formatDays:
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
		name, known := r.ResourceNames[a.Get("ResourceUID")]
		if r.nameLosses(a); !known {
			continue
		}
		units, resource := r.Number(a, "Units", 1), r.Resources[name]
		if t.Demand(name, outline.RoundAmount(units)); resource.Renewable != nil || units <= 0 {
			continue
		}
		contour := r.Number(a, "WorkContour", 0)
		r.WarnIf(contour > 0 && contour < 8, outline.NotCarried, "work contours")
		delay := r.Number(a, "Delay", 0)
		if !r.Levelling() {
			delay += r.Number(a, "LevelingDelay", 0)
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
		r.Warn("tasks whose resources have different calendars follow the one that finishes last", t.ID)
		t.Calendar, t.Seconds, t.Timing.IgnoreResourceCalendars = last, lastSpan, new(true)
	case len(calendars) > 1:
		r.Warn("tasks whose resources have different calendars are worked only when all of them are", t.ID)
	case delayed:
		r.Warn("tasks with delayed assignments hold all their resources from start to finish", t.ID)
		t.Seconds = max(t.Seconds, span)
	}
}

func (r *reader) readConstraint(t *task) {
	kind, date := int(r.Number(t.source, "ConstraintType", asSoonAsPossible)), r.date(t.source, "ConstraintDate")
	if kind < asSoonAsPossible || kind > finishNoLaterThan || kind > asLateAsPossible && date == 0 {
		r.Warn("constraints of an unknown type or without a date were left out", t.ID)
		kind = asSoonAsPossible
	}
	switch kind {
	case asLateAsPossible:
		t.Timing.AsLateAsPossible = new(true)
	case mustStartOn, startNoEarlierThan:
		// A release cannot say that the date counts in place of the project's start.
		if start := r.Constraints.StartDate; !r.exported && start != nil && date.String() <= *start && !outline.Is(t.source, "Summary") {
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
		r.Warn("the deadlines of tasks with a binding constraint date were left out", t.ID)
	}
	if delay := r.Number(t.source, "LevelingDelay", 0); delay > 0 && !r.Levelling() {
		t.Timing.DelayMinutes = new(delay * tenthOfMinute / calendar.Minute)
	}
}

func (r *reader) readProgress(t *task) {
	source := t.source
	began, ended := r.date(source, "ActualStart"), r.date(source, "ActualFinish")
	switch manual := outline.Is(source, "Manual") || outline.Is(source, "ExternalTask"); {
	case outline.Is(source, "Summary"):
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
	if r.Constraints.StartDate == nil {
		r.Refuse("the project has no StartDate; pass start_date")
		return
	}
	if r.FitCapacities(r.Levelling() && !r.exported); !r.StartCrews() {
		return
	}
	for _, t := range r.order {
		if r.at(t); t.commented || t.Summary {
			continue
		}
		days, percent := r.DaysOf(t.Row), min(max(r.Number(t.source, "PercentComplete", 0), 0), 100)
		began := r.TimingDate(t.Timing.ActualStart, false)
		r.readSplits(t, days)
		switch resume := r.TimingDate(t.Timing.Resume, false); {
		case t.Timing.ActualEnd != nil:
		case resume != 0:
			t.Timing.PercentComplete = request.Optional(percent)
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
				worked = append(worked, r.dates(data))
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
	if !r.readComment(t.source, &c) {
		return false
	}
	if t.Project, t.Estimate, t.Interruptible = c.Project, c.Estimate, c.Interruptible; c.Digest != digest(t.source) {
		r.Warn("tasks that were edited since their export follow their fields, not their comments", t.ID)
		return false
	}
	timing := cmp.Or(c.Timing, &gen.Timing{})
	timing.IgnoreResourceCalendars = t.Timing.IgnoreResourceCalendars
	t.Timing, t.Release, t.Deadline, t.Due = *timing, moment(c.Release), moment(c.Deadline), moment(c.Due)
	for _, kept := range c.Links {
		kind, known := outline.ParseLinkType(kept.Type)
		if !known {
			r.Fail("the link's type %.20q is not FS, SS, FF or SF", kept.Type)
		}
		if from := r.predecessor(t, kept.UID); from != nil && !from.inactive && r.Count(1, outline.MaxLinks, "links in comments") {
			t.Links = append(t.Links, outline.Link{
				From: from.ID, Type: kind, Lag: kept.Seconds, MaxLag: kept.MaxSeconds, Pace: pace(kept.Format), Calendar: r.CalendarNames[kept.CalendarUID],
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
		r.Warn("links from tasks that are not in the file were left out", uid+" to "+t.ID)
	}
	return r.tasks[uid]
}

func (r *reader) linkType(source element) model.LinkType {
	text := cmp.Or(source.Get("Type"), "1")
	code, err := strconv.ParseFloat(text, 64)
	if err != nil || !(code >= 0 && code <= 3) {
		r.Fail("the link's Type %.20s is not 0 (FF), 1 (FS), 2 (SF) or 3 (SS)", text)
		return model.FS
	}
	return linkTypes[int(code)]
}

func (r *reader) readLink(t *task, source element) {
	from := r.predecessor(t, source.Get("PredecessorUID"))
	if from == nil || from.inactive {
		r.bridge(t, source)
		return
	}
	format := r.format(source, "LagFormat")
	l := outline.Link{From: from.ID, Type: r.linkType(source), Lag: r.Number(source, "LinkLag", 0), Pace: pace(format), Calendar: r.CalendarNames[t.source.Get("CalendarUID")]}
	if format == formatPercent || format == formatPercent+1 {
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
	for next := 0; next < min(len(open), maxBridged) && r.Count(1, gen.LimitLinks, "links through inactive tasks"); next++ {
		from := r.tasks[open[next].Get("PredecessorUID")]
		if seen[from] || r.linkType(open[next]) != model.FS {
			continue
		}
		if seen[from] = true; from.inactive {
			open = append(open, from.links[:min(len(from.links), maxBridged)]...)
		} else if from.Dates.To != 0 && from.Dates.To <= t.Dates.From && from != t {
			t.AddLink(outline.Link{From: from.ID})
			r.Warn("links through inactive tasks were joined up", from.ID+" to "+t.ID)
		}
	}
}
