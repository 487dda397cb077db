package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Events is the content of an iCalendar file. [ParseEvents] makes one.
type Events struct {
	list []event
	// project is nil if times are taken as written.
	project clock

	// Calendars that inherit the events ask for the same windows.
	mu       sync.Mutex
	expanded map[Span][]Span
}

// moment is a date of an event. Its clock is nil if it has no zone.
type moment struct {
	at              Time
	clock           clock
	dateOnly, inUTC bool
	// period is the length that an RDATE gives its occurrence, or 0.
	period Time
}

// on returns what another clock reads at the moment.
func (m moment) on(other clock) Time {
	if m.clock == nil || other == nil {
		return m.at
	}
	utc := m.clock.toUTC(m.at)
	return utc + other(utc)
}

// event is one occurrence or a series of them.
type event struct {
	uid, name       string
	sequence        int
	start           moment
	length          Time
	free, cancelled bool
	rules           []rule
	added, removed  []moment
	// replaces, unless it is zero, names the occurrence of its series that this
	// event stands in for, and with andFuture all that follow.
	replaces  moment
	andFuture bool
	// successors are the events that replace this series from some point on.
	successors []event
}

// dropSuperseded leaves out each event of which the file has a later revision.
func (e *Events) dropSuperseded() {
	type identity struct {
		uid      string
		replaces Time
	}
	latest := map[identity]int{}
	for _, one := range e.list {
		id := identity{one.uid, one.replaces.at}
		latest[id] = max(latest[id], one.sequence)
	}
	e.list = slices.DeleteFunc(e.list, func(one event) bool {
		return one.uid != "" && one.sequence < latest[identity{one.uid, one.replaces.at}]
	})
}

// applyOverrides takes the occurrences that were moved out of their series.
func (e *Events) applyOverrides() {
	series := map[string]*event{}
	for i := range e.list {
		if one := &e.list[i]; one.uid != "" && one.replaces.at == 0 {
			series[one.uid] = one
		}
	}
	for i := range e.list {
		override := &e.list[i]
		master := series[override.uid]
		if master == nil || override.replaces.at == 0 {
			continue
		}
		override.rules = nil
		master.removed = append(master.removed, override.replaces)
		if override.andFuture && len(master.successors) < 100 {
			master.successors = append(master.successors, *override)
			slices.SortFunc(master.successors, func(a, b event) int { return cmp.Compare(a.replaces.at, b.replaces.at) })
		}
	}
}

// ReadFreeDays settles whether the all-day events that are marked free are time off, as a feed
// of holidays means them, or working days, as "at home" is. With areOff nil it takes them for time
// off unless they come every week, and says what it did.
// It must come before the events are used in a calendar.
func (e *Events) ReadFreeDays(areOff *bool) (warnings []string) {
	weekly := map[string]bool{}
	for _, one := range e.list {
		weekly[one.uid+one.name] = weekly[one.uid+one.name] || slices.ContainsFunc(one.rules, rule.isRoutine)
	}
	names := map[bool][]string{}
	for i := range e.list {
		one := &e.list[i]
		if !one.start.dateOnly || !one.free {
			continue
		}
		off := *cmp.Or(areOff, new(!weekly[one.uid+one.name]))
		one.free = !off
		for k := range one.successors {
			one.successors[k].free = one.successors[k].free && !off
		}
		if name := fmt.Sprintf("%.40q", one.name); areOff == nil && len(names[off]) < 3 && !slices.Contains(names[off], name) {
			names[off] = append(names[off], name)
		}
	}
	const text = "all-day iCalendar events that are marked free, such as %s, were read as %s; to change that, give the calendar ics_free_days: %q"
	if names[true] != nil {
		warnings = append(warnings, fmt.Sprintf(text, strings.Join(names[true], ", "), "days off", "working"))
	}
	if names[false] != nil {
		warnings = append(warnings, fmt.Sprintf(text, strings.Join(names[false], ", "), "working days", "off"))
	}
	return warnings
}

// timeOff returns, merged, the occurrences that touch a window and are neither free nor cancelled.
func (e *Events) timeOff(window Span, shared *Budget) ([]Span, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if off, known := e.expanded[window]; known {
		return off, shared.spend(len(off))
	}
	var off []Span
	left := maxOccurrences
	for i := range e.list {
		starts, err := e.list[i].starts(window.To+32*Day, e.project, &left) // An occurrence may be moved into the window.
		if err != nil {
			return nil, err
		}
		for _, start := range starts {
			if span, as := e.list[i].occurrence(start, e.project); !as.free && !as.cancelled && span.From < window.To && span.To >= window.From {
				off = append(off, span)
			}
		}
	}
	off = merge(off)
	e.expanded[window] = off
	return off, shared.spend(maxOccurrences - left + len(off))
}

// starts returns the starts of the series up to last, on its own clock.
func (e *event) starts(last Time, project clock, budget *int) ([]moment, error) {
	starts := []moment{{at: e.start.at}}
	for _, r := range e.rules {
		times, err := r.expand(e.start.at, last, budget)
		if err != nil {
			return nil, err
		}
		for _, at := range times {
			if at != e.start.at {
				starts = append(starts, moment{at: at})
			}
		}
	}
	for _, added := range e.added {
		at := added.on(e.start.clock)
		if added.dateOnly {
			at += e.start.at - e.start.at.Midnight()
		}
		starts = append(starts, moment{at: at, period: added.period})
	}
	removedTimes, removedDays := map[Time]bool{}, map[Time]bool{}
	for _, removed := range e.removed {
		// A day of an all-day series may be named by its midnight in UTC, which can be the evening before.
		if local := removed.on(project); e.start.dateOnly && local == local.Midnight() {
			removedDays[local] = true
		} else if removed.dateOnly || e.start.dateOnly {
			removedDays[removed.at.Midnight()] = true
		} else {
			removedTimes[removed.on(e.start.clock)] = true
		}
	}
	return slices.DeleteFunc(starts, func(m moment) bool { return removedTimes[m.at] || removedDays[m.at.Midnight()] }), nil
}

// occurrence returns one on the project's clock, and the event that governs it.
func (e *event) occurrence(start moment, project clock) (Span, *event) {
	governing, at := e, start.at
	for i := range e.successors {
		next := &e.successors[i]
		if from := next.replaces.on(e.start.clock); start.at >= from {
			governing, at = next, start.at+next.start.on(e.start.clock)-from
		}
	}
	end := at + cmp.Or(start.period, governing.length)
	return Span{moment{at: at, clock: e.start.clock}.on(project), moment{at: end, clock: e.start.clock}.on(project)}, governing
}
