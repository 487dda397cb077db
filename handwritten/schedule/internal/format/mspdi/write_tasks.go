package mspdi

import (
	"cmp"
	"math"
	"slices"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/internal/xmltree"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

func (w *writer) addTask(row *outline.Row) {
	restated := w.Restated(row)
	links, driven, exactLinks := w.links(row, &restated.Timing)
	start, finish, format, seconds := date(row.Dates.From), date(row.Dates.To), whole(w.format(row.Pace)), row.Seconds
	left, stop, resume := progress(row)
	if row.Summary {
		seconds = float64(row.Days.Work(row.Dates.From, row.Dates.To))
		left = math.Round(seconds * (1 - row.Percent/100))
	}
	manual, slack := restated.Timing.FixedStart != nil && !row.Begun, w.UnitSeconds(row.Pace)/tenthOfMinute
	w.WarnIf(math.Abs(row.Priority) > normalPriority, "MS Project's priorities run from 0 to 1000, with 500 for 0, so these were cut to that", row.ID)
	w.WarnIf(row.Parent != "" && row.Above == nil, "parents that are only labels are left out", row.ID)
	kind, on := w.constraint(row, restated, driven)
	deadline := cmp.Or(w.DateOf(row.Deadline, true), w.TimingDate(row.Timing.FinishBy, true), w.DateOf(row.Due, true))
	own, alone := w.ownCalendar(row)
	text := fields("UID", w.taskUIDs[row.ID], "ID", whole(len(w.tasks)), "Name", row.Name, "Active", "1", "Manual", flag(manual), "Type", "1",
		"OutlineLevel", whole(row.Depth+1), "Priority", whole(min(max(row.Priority+normalPriority, 0), 2*normalPriority)),
		"Start", start, "Finish", finish, "Duration", outline.ISODuration(seconds),
		"ManualStart", when(manual, start, ""), "ManualFinish", when(manual, finish, ""), "ManualDuration", when(manual, outline.ISODuration(seconds), ""),
		"DurationFormat", format, "Stop", date(stop), "Resume", date(resume), "Milestone", flag(row.IsMilestone()), "Summary", flag(row.Summary),
		"Critical", flag(row.Critical), "FreeSlack", whole(row.FreeFloat*slack), "TotalSlack", whole(row.TotalFloat*slack),
		"FixedCost", when(row.Summary, "", money(w.FixedCost(restated))), "PercentComplete", when(row.Begun, whole(percent(row)), ""), "Cost", money(row.Cost),
		"ActualStart", when(row.Begun, start, ""), "ActualFinish", when(row.Done, finish, ""), "ActualDuration", when(row.Begun, outline.ISODuration(seconds-left), ""),
		"RemainingDuration", outline.ISODuration(left), "ConstraintType", whole(kind), "CalendarUID", cmp.Or(own, "-1"), "ConstraintDate", date(on),
		"Deadline", when(kind == mustStartOn, "", date(deadline)), "IgnoreResourceCalendar", when(alone, "1", ""), "Notes", row.Notes)
	if text += strings.Join(links, ""); w.taskUIDs[row.ID] != row.ID {
		text += tag("ExtendedAttribute", fields("FieldID", idField, "Value", row.ID))
	}
	if b := row.Baseline; b != nil {
		text += tag("Baseline", fields("Number", "0", "Start", date(b.Dates.From), "Finish", date(b.Dates.To),
			"Duration", outline.ISODuration(cmp.Or(b.Seconds, float64(row.Days.Work(b.Dates.From, b.Dates.To)))), "DurationFormat", format, "Cost", money(b.Cost)))
	}
	if !row.Summary {
		w.addAssignments(restated)
	}
	if !exactLinks || row.Project != "" || deadline != 0 || row.Estimate != nil || row.Interruptible || outline.StatedTiming(row.Timing) != nil || outline.StatedTiming(restated.Timing) != nil {
		text += w.taskComment(restated, tag("Task", text))
	}
	w.tasks = append(w.tasks, tag("Task", text))
}

// percent stays under 100 for work that has not ended, which MS Project would end.
func percent(row *outline.Row) float64 {
	if row.Done {
		return 100
	}
	return min(row.Percent, 99)
}

// progress returns the seconds of work left and, of work under way, when it stopped and goes on.
func progress(row *outline.Row) (left float64, stop, resume calendar.Time) {
	if left, resume = row.Left(); !row.Begun || row.Done || row.Summary {
		return left, 0, 0
	}
	stop = row.Dates.From
	for _, s := range row.Segments {
		if s.Dates.From < resume {
			stop = max(row.Days.Prev(min(s.Dates.To, resume)), s.Dates.From)
		}
	}
	return left, stop, resume
}

// mostCalendars bounds those that are written for crews, of which a large plan has thousands.
const mostCalendars = 300

// ownCalendar gives a task the very calendar that it followed, as MS Project would combine its resources' differently.
// It reports whether that calendar holds alone.
func (w *writer) ownCalendar(row *outline.Row) (uid string, alone bool) {
	names := row.ResourceNames()
	at := slices.IndexFunc(names, func(name string) bool { return w.ResourceDays(name) != w.ProjectDays })
	switch {
	case row.Pace.IsElapsed(), row.Days == w.ProjectDays && at < 0:
		return "", false
	case row.Days.IsCrew() && w.calendarUIDs[row.Days] == "" && len(w.calendarUIDs) >= mostCalendars && row.Calendar == nil && at >= 0:
		w.Warn("MS Project lets each member of a crew work their own days, so if it recalculates, it may move", row.ID)
		return w.calendarUID(w.ResourceDays(names[at])), false
	}
	return w.calendarUID(row.Days), true
}

// links reports whether those that it returns give the row its start, and whether they are just the row's own.
func (w *writer) links(row *outline.Row, timing *gen.Timing) (links []string, driven, exact bool) {
	driven, exact = row.IsDrivenBySummary(), true
	linked := map[*outline.Row]bool{}
	for _, l := range row.Links {
		switch pair := l.From + " to " + row.ID; {
		case row.Timing.SpansLinks != nil || l.Source.Timing.SpansLinks != nil:
			w.Warn("MS Project will not see the links of a level of effort", pair)
			exact = false
			continue
		case linked[l.Source]:
			w.Warn("MS Project allows one link between two tasks, and will see only the first", pair)
			exact = false
			continue
		case l.MaxLag != nil:
			w.Warn("MS Project has no maximum lags, and will not see these", pair)
		}
		seen := w.asSeen(row, l, row.Begun || isBound(timing))
		linked[l.Source], driven = true, driven || row.IsDrivenBy(seen)
		exact = exact && l.MaxLag == nil && seen.Lag == l.Lag && (l.Lag == 0 || seen.Days == l.Days)
		links = append(links, tag("PredecessorLink", fields("PredecessorUID", w.taskUIDs[l.From], "Type", whole(slices.Index(linkTypes[:], l.Type)),
			"LinkLag", whole(seen.Lag/tenthOfMinute), "LagFormat", whole(w.format(w.PaceOf(seen.Days))))))
	}
	return links, driven, exact
}

// asSeen puts a lag on the successor's calendar, where MS Project counts it. There it may have to be shorter.
func (w *writer) asSeen(row *outline.Row, l outline.Link, fixed bool) outline.Link {
	if !l.Pace.IsElapsed() {
		if l.Days = row.Days; row.Pace.IsElapsed() {
			l.Days = w.ProjectDays
		}
	}
	if from, to := row.Ends(l); row.Days.Work(l.Days.Add(from, int64(l.Lag)), to) < 0 && !fixed {
		w.Warn("MS Project will see shorter lags, which keep the dates on the successor's calendar", l.From+" to "+row.ID)
		if row.Pace.IsElapsed() {
			l.Days = row.Days
		}
		l.Lag = float64(l.Days.Work(from, to))
	}
	l.Lag = math.Floor(l.Lag/tenthOfMinute) * tenthOfMinute
	return l
}

// isBound reports whether a row has its dates whatever its links say.
func isBound(timing *gen.Timing) bool {
	return timing.FixedStart != nil || timing.Mandatory != nil && *timing.Mandatory
}

// constraint pins what links do not explain, such as levelling, so that recalculating moves nothing.
func (w *writer) constraint(row, restated *outline.Row, driven bool) (kind int, on calendar.Time) {
	switch release := w.DateOf(restated.Release, false); {
	case row.Begun && !row.Summary, restated.Timing.FixedStart != nil:
	case isBound(&restated.Timing):
		return mustStartOn, row.Dates.From
	case !row.Summary && !driven && (!row.StartsWithPlan() || row.Days != w.ProjectDays):
		return startNoEarlierThan, row.Dates.From
	case release > w.Clock.Start:
		return startNoEarlierThan, release
	}
	return asSoonAsPossible, 0
}

// addAssignments gives a split task one even if it has no resource, since that is where splits are kept.
func (w *writer) addAssignments(row *outline.Row) {
	names, isSplit := row.ResourceNames(), len(row.Segments) > 1
	if isSplit && !slices.ContainsFunc(names, w.Renews) {
		names = append(names, "")
	}
	left, resume := row.Left()
	for _, name := range names {
		// A material's work is its quantity, written as hours.
		uid, units, seconds := cmp.Or(w.resourceUIDs[name], unassigned), row.Demands[name], float64(calendar.Hour)
		if uid == unassigned {
			units = 1
		}
		if w.Renews(name) {
			seconds = row.Seconds
		}
		work, share := units*seconds, left/cmp.Or(row.Seconds, 1)
		own := whole(len(w.assignments) + 1)
		text := fields("UID", own, "TaskUID", w.taskUIDs[row.ID], "ResourceUID", uid)
		if row.Begun {
			text += fields("PercentWorkComplete", whole(percent(row)), "ActualFinish", when(row.Done, date(row.Dates.To), ""), "ActualStart", date(row.Dates.From),
				"ActualWork", outline.ISODuration(work*(1-share)))
		}
		text += fields("Finish", date(row.Dates.To), "RemainingWork", outline.ISODuration(work*share), "Start", date(row.Dates.From), "Units", outline.Decimal(units), "Work", outline.ISODuration(work))
		if isSplit && w.Renews(name) {
			const contoured = "8"
			text += fields("WorkContour", contoured) + timephased(own, row, units, resume)
		}
		w.assignments = append(w.assignments, tag("Assignment", text))
	}
}

// timephased lists an assignment's work, and none for the times between its segments.
func timephased(uid string, row *outline.Row, units float64, resume calendar.Time) string {
	var all strings.Builder
	add := func(from, to calendar.Time, units float64) {
		if work := row.Days.Work(from, to); work > 0 {
			const days = "2"
			all.WriteString(tag("TimephasedData", fields("Type", when(row.Begun && from < resume, actualWork, remainingWork), "UID", uid,
				"Start", date(from), "Finish", date(to), "Unit", days, "Value", outline.ISODuration(units*float64(work)))))
		}
	}
	for i, s := range row.Segments {
		if i > 0 {
			add(row.Segments[i-1].Dates.To, s.Dates.From, 0)
		}
		cut := min(max(resume, s.Dates.From), s.Dates.To)
		add(s.Dates.From, cut, units)
		add(cut, s.Dates.To, units)
	}
	return all.String()
}

// taskComment takes the digest of the task as a reader will find it.
func (w *writer) taskComment(row *outline.Row, text string) string {
	written, _ := xmltree.Parse(text) // It is well-formed.
	c := taskComment{Project: row.Project, Timing: outline.StatedTiming(row.Timing), Estimate: row.Estimate, Interruptible: row.Interruptible, Digest: digest(written)}
	c.Release, _ = row.Release.(gen.MomentString)
	c.Deadline, _ = row.Deadline.(gen.MomentString)
	c.Due, _ = row.Due.(gen.MomentString)
	w.WarnIf(row.Estimate != nil, "MS Project will not see three-point estimates", row.ID)
	for _, l := range row.Links {
		out := commentLink{UID: w.taskUIDs[l.From], Type: l.TypeName(), Seconds: l.Lag, MaxSeconds: l.MaxLag, Format: w.format(l.Pace)}
		if !l.Pace.IsElapsed() && l.Days != w.ProjectDays {
			out.CalendarUID = w.calendarUID(l.Days)
		}
		c.Links = append(c.Links, out)
	}
	return w.comment(c)
}
