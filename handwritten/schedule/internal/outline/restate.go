package outline

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// unitError is how far times may differ through rounding.
const unitError = 1e-9

// Restated returns a scheduled row with the links, dates and timing that give
// it its times and floats again, with no search. It warns of what that leaves out.
func (o *Outline) Restated(scheduled *Row) *Row {
	row := *scheduled
	row.Links, row.Deadline, row.Timing = o.keptLinks(scheduled), o.keptDeadline(scheduled), gen.Timing{}
	if o.Clock != nil {
		row.Release, row.Due = DateMoment(o.DateOf(row.Release, false), o.Clock.Zone), DateMoment(o.DateOf(row.Due, true), o.Clock.Zone)
	}
	if o.warnOfChoices(scheduled); row.Summary {
		return &row
	}
	if len(row.Segments) > 1 {
		row.Demands = scheduled.leastDemands()
	}
	if o.Clock != nil {
		row.Timing = o.keptTiming(scheduled)
	}
	switch {
	case o.Clock != nil && (row.Begun || row.Dates.From < o.Clock.Start):
		row.Release = nil
	case o.Clock != nil && row.Timing.DelayMinutes == nil && !o.isDriven(scheduled):
		row.Release = DateMoment(row.Dates.From, o.Clock.Zone)
	case o.Clock == nil && (row.Begun || !o.isDrivenInUnits(scheduled)):
		row.Release = gen.MomentNumber(Rounded(row.Start))
	case o.point(row.Release).Start > row.Start || o.DateOf(row.Release, false) > row.Dates.From:
		row.Release = nil
	}
	return &row
}

// leastDemands fit wherever the row's work did, though what a resource gave to it changed on the way.
func (r *Row) leastDemands() map[string]float64 {
	least := maps.Clone(r.Demands)
	for name := range least {
		for _, s := range r.Segments {
			least[name] = min(least[name], cmp.Or(s.Demands[name], least[name]))
		}
	}
	return least
}

// warnOfChoices names what an import of the file would no longer be free to choose.
func (o *Outline) warnOfChoices(row *Row) {
	o.WarnIf(row.hasChoices, "only the chosen mode, method or people are exported, with the duration that follows", row.ID)
	o.WarnIf(row.hasFluents, "fluents are not exported, though the order that they set is", row.ID)
	o.WarnIf(row.hasFamily, "families and setups are not exported, though the starts that follow from them are", row.ID)
	o.WarnIf(row.hasWeight, "the weights of due dates are not exported", row.ID)
	o.WarnIf(o.Clock == nil && (row.Begun || len(row.Segments) > 1) && !row.Summary, "progress and pauses are exported only with dates; pass start_date to keep them", row.ID)
	o.WarnIf(slices.ContainsFunc(row.Segments, func(s Segment) bool { return !maps.Equal(s.Demands, row.Demands) }), "work that changed hands or pace is exported with those who have it now, each at the least that they gave", row.ID)
}

// keptTiming leaves out what the row's release stands for, and what reported progress has overtaken. Its pauses are the row's.
func (o *Outline) keptTiming(row *Row) gen.Timing {
	timing := row.Timing
	if timing.AsLateAsPossible = nil; o.Revised || o.Constraints.LevelResourcesOrDefault() {
		timing.DelayMinutes = nil
	}
	switch {
	case !o.Revised && row.Begun:
		return timing // It explains its own pauses, a wait for its links included.
	case !o.Revised:
	case row.Begun:
		timing = gen.Timing{ActualStart: DateText(row.Dates.From), IgnoreResourceCalendars: timing.IgnoreResourceCalendars}
		if left, resume := row.Left(); row.Done {
			timing.ActualEnd = DateText(row.Dates.To)
		} else {
			timing.Resume, timing.RemainingMinutes, timing.PercentComplete = DateText(resume), new(left/calendar.Minute), &row.Percent
		}
	default:
		timing.ActualStart, timing.ActualEnd, timing.RemainingMinutes, timing.Resume, timing.PercentComplete = nil, nil, nil, nil, nil
		if o.TimingDate(timing.FixedStart, false) != row.Dates.From {
			timing.FixedStart, timing.FixedEnd = nil, nil
		}
		missed := func(limit, date calendar.Time) bool { return limit != 0 && row.Days.Work(limit, date) > 0 }
		if missed(o.TimingDate(timing.StartBy, false), row.Dates.From) || missed(o.TimingDate(timing.FinishBy, true), row.Dates.To) {
			timing.Mandatory = nil
		}
	}
	timing.Pauses = nil
	for i := 1; i < len(row.Segments); i++ {
		AddPause(&timing, row.Days, calendar.Span{From: row.Segments[i-1].Dates.To, To: row.Segments[i].Dates.From})
	}
	return timing
}

// keptDeadline leaves out one that is missed, with which the file could not be scheduled.
func (o *Outline) keptDeadline(row *Row) gen.Moment {
	if number, is := row.Deadline.(gen.MomentNumber); o.Clock == nil && is && float64(number) >= row.End {
		return number
	}
	switch deadline := o.DateOf(row.Deadline, true); {
	case row.Deadline == nil, o.Clock != nil && deadline == 0:
	case deadline != 0 && deadline >= row.Dates.To:
		return DateMoment(deadline, o.Clock.Zone)
	default:
		o.Warn("deadlines that are missed no longer bind", row.ID)
	}
	return nil
}

// isDriven reports whether the row has its start without a release.
func (o *Outline) isDriven(row *Row) bool {
	// Left alone, a milestone waits for its calendar's first work.
	return row.Dates.From >= row.Days.First() && (row.StartsWithPlan() || row.IsDrivenBySummary() ||
		row.Timing.SpansLinks == nil && slices.ContainsFunc(row.Links, row.IsDrivenBy))
}

func (o *Outline) isDrivenInUnits(row *Row) bool {
	return row.Start == 0 || slices.ContainsFunc(row.Links, func(l Link) bool { return math.Abs(row.gap(l)-l.Lag/o.UnitSeconds(Working)) < unitError })
}

// IsDrivenBy reports whether a link leaves the row no sooner start, in a plan with dates.
func (r *Row) IsDrivenBy(l Link) bool {
	from, to := r.Ends(l)
	bound := l.Days.Add(from, int64(l.Lag))
	switch {
	case l.Source.Summary && !l.Type.FromEnd():
		return false // Which of its tasks starts a summary is the planner's guess.
	case r.IsMilestone():
		return bound == to && !l.Type.ToEnd()
	case l.Type.ToEnd() && (l.Source.Days != r.Days || l.Days != r.Days):
		return false // The tools differ on a finish that is bound from another calendar.
	}
	return r.Days.Work(bound, to) == 0 && (l.Type == model.FS || !l.Source.Begun)
}

// IsDrivenBySummary reports whether a plain link to one of the row's summaries gives it its start.
func (r *Row) IsDrivenBySummary() bool {
	for above := r.Above; above != nil; above = above.Above {
		if slices.ContainsFunc(above.Links, func(l Link) bool { return l.Type == model.FS && l.Lag == 0 && r.IsDrivenBy(l) }) {
			return true
		}
	}
	return false
}

// StartsWithPlan reports whether the row has the date that it would get with no links at all.
func (r *Row) StartsWithPlan() bool {
	return len(r.Links) == 0 && !r.Pace.IsElapsed() && r.Dates.From == r.Days.First()
}

// IsCriticalLink reports whether a link joins critical rows and has no slack.
func (o *Outline) IsCriticalLink(row *Row, l Link) bool {
	switch from, to := row.Ends(l); {
	case !row.Critical || !l.Source.Critical:
		return false
	case o.Clock != nil:
		return row.Days.Work(l.Days.Add(from, int64(l.Lag)), to) <= 0
	}
	return row.gap(l) <= l.Lag/o.UnitSeconds(Working)+unitError
}

// keptLinks leaves out what the rows do not keep, as the file would get other times with it.
func (o *Outline) keptLinks(row *Row) (kept []Link) {
	unit := o.UnitSeconds(Working)
	for _, l := range row.Links {
		if o.Revised && o.Clock == nil && row.gap(l) < l.Lag/unit-unitError {
			o.Warn("links that the recorded progress broke are left out", l.From+" to "+row.ID)
			continue
		}
		if l.MaxLag != nil && (o.Clock == nil && row.gap(l) > *l.MaxLag/unit+unitError || o.Clock != nil && float64(l.Days.Work(row.Ends(l))) > *l.MaxLag) {
			o.Warn("maximum lags that progress broke, or that bind several steps as a whole, are left out", l.From+" to "+row.ID)
			l.MaxLag = nil
		}
		kept = append(kept, l)
	}
	return kept
}

// RestatedConstraints returns those of the plan that are not about its calendars.
func (o *Outline) RestatedConstraints() *gen.Constraints {
	own := o.Constraints
	c := &gen.Constraints{
		StartDate: own.StartDate, LevelResources: own.LevelResources, TimeZone: own.TimeZone, TimeUnit: own.TimeUnit, Rules: own.Rules, Projects: maps.Clone(own.Projects),
		Deadline: o.keptDeadline(&Row{ID: "the plan's own", Deadline: own.Deadline, Period: o.Extent()}),
	}
	if o.Clock != nil && o.Now != nil {
		c.StatusDate = DateText(o.Now.Dates.From)
	}
	if !o.Revised {
		return c
	}
	if o.Clock != nil {
		if ids := o.givingWay(); ids != nil && c.LevelResourcesOrDefault() {
			o.Warn("started work will pause for other work, which a file cannot say, so it will import with its dates but without levelling", ids...)
			c.LevelResources = new(false)
		}
		return c
	}
	// Without dates, work begun comes back as ordinary work, which must not be moved.
	for name, project := range c.Projects {
		project.Release = nil
		c.Projects[name] = project
	}
	for name, load := range o.Loads(func(row *Row) bool { return row.Begun }) {
		if c.LevelResourcesOrDefault() && slices.ContainsFunc(load, func(l Level) bool { return l.Amount > o.Capacity(name)+unitError }) {
			o.Warn("the recorded progress overloads a resource, so the file will import without levelling")
			c.LevelResources = new(false)
		}
	}
	return c
}

// givingWay lists the started rows whose resources do other work in a pause that comes after they resume.
// A file's started work holds its resources from then to its end.
func (o *Outline) givingWay() (ids []string) {
	loads := sync.OnceValue(func() map[string][]Level { return o.Loads(func(*Row) bool { return true }) })
	for _, row := range o.Rows {
		for i := 1; i < len(row.Segments) && row.Begun; i++ {
			from, to := row.Segments[i-1].Dates.To, row.Segments[i].Dates.From
			within := func(l Level) bool { return l.Dates.From < to && l.Dates.To > from }
			isUsed := func(name string) bool { return slices.ContainsFunc(loads()[name], within) }
			if _, resume := row.Left(); resume < from && row.Days.Work(from, to) > 0 && slices.ContainsFunc(row.ResourceNames(), isUsed) {
				ids = append(ids, row.ID)
				break
			}
		}
	}
	return ids
}
