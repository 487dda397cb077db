package planfile

import (
	"maps"
	"math"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// limits are what a row needs beside its duration and links, to get its times and floats again with no search.
type limits struct {
	// release and deadline are ISO 8601 dates, or time units in a plan without dates. They may be empty.
	release, deadline string
	timing            gen.Timing
}

func (w *writer) limitsOf(row *planview.Row) (l limits) {
	if l.deadline = w.keptDeadline(row); row.IsSummary {
		return l
	}
	if w.Clock == nil {
		if !isDrivenInUnits(row) {
			l.release = decimal(row.Start)
		}
		return l
	}
	l.timing = w.timing(row)
	switch {
	case l.timing.DelayMinutes != nil:
		if release := w.moment(row.Activity.Release, false); release != 0 {
			l.release = release.Format(w.Clock.Zone)
		}
	case !w.isDriven(row):
		l.release = row.Dates.From.Format(w.Clock.Zone)
	}
	return l
}

// timing leaves out what the row's release stands for, and what reported progress has overtaken.
func (w *writer) timing(row *planview.Row) gen.Timing {
	timing := row.Timing()
	if timing.AsLateAsPossible = nil; w.Revised || w.Options.LevelResourcesOrDefault() {
		timing.DelayMinutes = nil
	}
	switch {
	case !w.Revised:
	case row.Status != nil:
		timing = gen.Timing{ActualStart: dateText(row.Dates.From), IgnoreResourceCalendars: timing.IgnoreResourceCalendars}
		if row.IsDone() {
			timing.ActualEnd = dateText(row.Dates.To)
		}
	default:
		timing.ActualStart, timing.ActualEnd, timing.RemainingMinutes, timing.Resume = nil, nil, nil, nil
		if w.date(timing.FixedStart, false) != row.Dates.From {
			timing.FixedStart, timing.FixedEnd = nil, nil
		}
		missed := func(limit, date calendar.Time) bool { return limit != 0 && row.Calendar.Work(limit, date) > 0 }
		if missed(w.date(timing.StartBy, false), row.Dates.From) || missed(w.date(timing.FinishBy, true), row.Dates.To) {
			timing.Mandatory = nil
		}
	}
	return timing
}

// keptDeadline leaves out one that is missed, with which the file could not be scheduled.
func (w *writer) keptDeadline(row *planview.Row) string {
	if number, is := row.Deadline.(gen.MomentNumber); w.Clock == nil && is && float64(number) >= row.End {
		return decimal(float64(number))
	}
	switch deadline := w.moment(row.Deadline, true); {
	case row.Deadline == nil, w.Clock != nil && deadline == 0:
	case deadline != 0 && deadline >= row.Dates.To:
		return deadline.Format(w.Clock.Zone)
	default:
		w.notes.add("deadlines that are missed no longer bind", row.ID)
	}
	return ""
}

// moment returns 0 for none, for one beyond the calendars, and in a plan without dates.
func (w *writer) moment(moment gen.Moment, end bool) calendar.Time {
	if moment == nil || w.Clock == nil {
		return 0
	}
	point, err := w.Clock.Moment(moment, end)
	if at := w.Clock.Start + calendar.Time(point); err == nil && at < w.Clock.Project.Horizon().To {
		return at
	}
	return 0
}

func (w *writer) date(text *string, end bool) calendar.Time {
	if text == nil {
		return 0
	}
	return w.moment(gen.MomentString(*text), end)
}

// isDriven reports whether the row has its start without a release.
func (w *writer) isDriven(row *planview.Row) bool {
	if row.Status != nil || row.Dates.From < w.Clock.Start {
		return true
	}
	if row.Dates.From < row.Calendar.StartAt(0) {
		return false // Left alone, a milestone waits for its calendar's first work.
	}
	driven := w.startsWithPlan(row)
	for _, l := range row.Links {
		driven = driven || drives(row, l, l.LagSeconds, l.Calendar) && row.Timing().SpansLinks == nil
	}
	return driven
}

// unitError is how far times may differ through rounding.
const unitError = 1e-9

func isDrivenInUnits(row *planview.Row) bool {
	driven := row.Start == 0
	for _, l := range row.Links {
		driven = driven || math.Abs(row.Gap(l)-l.Lag) < unitError
	}
	return driven
}

// drives reports whether a link leaves the row no sooner start, if its lag is so many seconds of that calendar.
func drives(row *planview.Row, l planview.Link, lag int64, days *calendar.Calendar) bool {
	from, to := row.Ends(l)
	bound := days.Add(from, lag)
	if row.IsMilestone() {
		return bound == to && !l.Type.ToEnd()
	}
	if l.Type.ToEnd() && (l.From.Calendar != row.Calendar || days != row.Calendar) {
		return false // The tools differ on a finish that is bound from another calendar.
	}
	return row.Calendar.Work(bound, to) == 0 && (l.Type == model.FS || !l.From.IsBegun())
}

// startsWithPlan reports whether the row has the date that it would get with no links at all.
func (w *writer) startsWithPlan(row *planview.Row) bool {
	return len(row.Links) == 0 && !row.IsElapsed() && row.Dates.From == row.Calendar.StartAt(0)
}

// keptLinks leaves out what the rows do not keep, as the file would get other times with it.
func (w *writer) keptLinks(row *planview.Row) (kept []planview.Link) {
	for _, l := range row.Links {
		gap := row.Gap(l)
		short, long := gap < l.Lag-unitError && w.Clock == nil, l.MaxLag != nil && gap > *l.MaxLag+unitError
		if w.Clock != nil {
			long = l.MaxLag != nil && l.Calendar.Work(row.Ends(l)) > w.Seconds(*l.MaxLag, l.Elapsed)
		}
		if w.Revised && short {
			w.notes.add("links that the recorded progress broke are left out", l.From.ID+" to "+row.ID)
			continue
		}
		if long {
			w.notes.add("maximum lags that progress broke, or that bind several steps as a whole, are left out", l.From.ID+" to "+row.ID)
			l.MaxLag = nil
		}
		kept = append(kept, l)
	}
	return kept
}

// constraints returns those of the plan that are not about its calendars.
func (w *writer) constraints() *gen.Constraints {
	o := w.Options
	if o.Deadline != nil {
		w.notes.add("the deadline of the whole plan is not exported")
	}
	c := &gen.Constraints{LevelResources: o.LevelResources, TimeZone: o.TimeZone, TimeUnit: o.TimeUnit, Rules: o.Rules, Projects: maps.Clone(o.Projects)}
	if w.Clock != nil || !w.Revised {
		return c
	}
	// Without dates, work begun comes back as ordinary work, which must not be moved.
	for name, project := range c.Projects {
		project.Release = nil
		c.Projects[name] = project
	}
	if w.pastOverloads() && o.LevelResourcesOrDefault() {
		w.notes.add("the recorded progress overloads a resource, so the file will import without levelling")
		c.LevelResources = new(false)
	}
	return c
}

func (w *writer) pastOverloads() bool {
	changes := map[string]map[float64]float64{}
	for i := range w.Rows {
		row := &w.Rows[i]
		for name, amount := range row.Resources {
			if resource := w.Resources[name]; row.Status != nil && resource.RenewableOrDefault() {
				if changes[name] == nil {
					changes[name] = map[float64]float64{}
				}
				changes[name][row.Start] += amount
				changes[name][row.End] -= amount
			}
		}
	}
	for name, byTime := range changes {
		resource, used := w.Resources[name], 0.0
		for _, at := range slices.Sorted(maps.Keys(byTime)) {
			if used += byTime[at]; used > request.PeakCapacity(resource)+unitError {
				return true
			}
		}
	}
	return false
}
