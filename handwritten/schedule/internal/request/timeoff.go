package request

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// mergeCalendar returns a stored calendar, which may be nil, with a change. Days off, exceptions and events add to
// those stored, and remove_holidays or a blank ics takes them back. It is nil for no change.
// Some other calendars get the same days off, in place.
func (r *Revision) mergeCalendar(pointer string, stored, change *gen.Calendar, others ...*gen.Calendar) *gen.Calendar {
	if change == nil {
		return nil
	}
	old := codec.Or(stored, gen.Calendar{})
	merged := overlay(old, *change)
	merged.DayHours, merged.RemoveHolidays, merged.Extra = overlaid(old.DayHours, change.DayHours), nil, nil
	merged.Holidays, merged.Exceptions, merged.Ics = old.Holidays, old.Exceptions, old.Ics
	all := append(others, &merged)
	r.takeBack(pointer+"/remove_holidays", change.RemoveHolidays, all)
	for _, c := range all {
		addDaysOff(c, change)
	}
	if change.Holidays != nil && len(change.Holidays) == 0 && len(merged.Holidays) > 0 {
		r.warn("events", "%s/holidays is empty, which adds none and removes none; to take days off back, list them in remove_holidays", pointer)
	}
	key := func(e gen.CalendarException) string { return fmt.Sprint(e.From, codec.Or(e.To, e.From), e.Days) }
	restated := make(map[string]bool, len(change.Exceptions))
	for _, e := range change.Exceptions {
		restated[key(e)] = true
	}
	kept := slices.DeleteFunc(slices.Clone(merged.Exceptions), func(e gen.CalendarException) bool { return restated[key(e)] })
	merged.Exceptions = append(kept, change.Exceptions...)
	return &merged
}

// addDaysOff gives a calendar the holidays and events of a change.
func addDaysOff(c, change *gen.Calendar) {
	known := make(map[dateRange]bool, len(c.Holidays))
	for _, holiday := range c.Holidays {
		known[holidayDates(holiday)] = true
	}
	fresh := slices.DeleteFunc(slices.Clone(change.Holidays), func(holiday gen.Holiday) bool { return known[holidayDates(holiday)] })
	c.Holidays, c.IcsFreeDays = append(slices.Clip(c.Holidays), fresh...), cmp.Or(change.IcsFreeDays, c.IcsFreeDays)
	switch before, text := codec.Or(c.Ics, ""), fileText(change.Ics); {
	case change.Ics == nil:
	case strings.TrimSpace(text) == "":
		c.Ics = nil
	case strings.Contains(before, text):
	case before != "" && strings.Contains(text, "BEGIN:VCALENDAR"):
		c.Ics = new(before + "\n" + text)
	default:
		c.Ics = change.Ics
	}
}

// sharesDaysOff reports whether a change has days off for the calendars of an imported file, which do not inherit them.
func (r *Revision) sharesDaysOff(change *gen.Calendar) bool {
	return r.Problem.Options.Rules != nil && change != nil && (len(change.Holidays)+len(change.RemoveHolidays) > 0 || change.Ics != nil || change.IcsFreeDays != nil)
}

// mergeProjectCalendar changes the project's calendar, and gives its days off to the named ones that have no base.
func (r *Revision) mergeProjectCalendar(change *gen.Calendar) *gen.Calendar {
	options, baseless := &r.Problem.Options, map[string]*gen.Calendar{}
	options.Calendars = maps.Clone(options.Calendars)
	for name, named := range options.Calendars {
		if named.Base != nil && *named.Base == "" && r.sharesDaysOff(change) {
			baseless[name] = &named
		}
	}
	merged := r.mergeCalendar("/constraints/calendar", options.Calendar, change, slices.Collect(maps.Values(baseless))...)
	for name, named := range baseless {
		options.Calendars[name] = *named
	}
	return merged
}

// ignoringLeave gives its own calendar to each activity of a resource that ignores the resource's, if a change has leave for them, and lists those.
func (r *Revision) ignoringLeave(resource string, change *gen.Calendar) (calendars []*gen.Calendar) {
	if !r.sharesDaysOff(change) {
		return nil
	}
	activities := r.ownActivities(0)
	for i, a := range activities {
		if a.Timing != nil && isSet(a.Timing.IgnoreResourceCalendars) && Amounts(a.Resources)[resource] > 0 && r.status(a.ID) != gen.ProgressStatusDone {
			activities[i].Calendar = new(codec.Or(a.Calendar, gen.Calendar{}))
			calendars = append(calendars, activities[i].Calendar)
		}
	}
	return calendars
}

// takeBack cuts days out of the holidays of some calendars, and out of their exceptions that have no hours. One of them must have each.
func (r *Revision) takeBack(pointer string, holidays []gen.Holiday, calendars []*gen.Calendar) {
	if slices.ContainsFunc(calendars, func(c *gen.Calendar) bool { return len(holidays)*(len(c.Holidays)+len(c.Exceptions)) > gen.LimitLinks }) {
		r.fault(pointer, "its days times those stored are over the limit of %d; give ranges", gen.LimitLinks)
		return
	}
	closedOn := func(e gen.CalendarException) (dates dateRange) {
		if len(e.Hours) == 0 {
			dates = exceptionDates(e)
		}
		return dates
	}
	for i, holiday := range holidays {
		days, err := holidayDates(holiday).read()
		var found bool
		for k := 0; k < len(calendars) && err == nil; k++ {
			found = cutOut(&calendars[k].Holidays, days, holidayDates, func(_ gen.Holiday, left dateRange) gen.Holiday {
				return gen.HolidayArray{left.from, left.to}
			}) || found
			found = cutOut(&calendars[k].Exceptions, days, closedOn, func(e gen.CalendarException, left dateRange) gen.CalendarException {
				return gen.CalendarException{From: left.from, To: &left.to, Days: e.Days}
			}) || found
		}
		if err == nil && !found {
			err = fmt.Errorf("this calendar has no holiday from %s to %s; take an inherited one back from the calendar that has it, or give the day hours in exceptions", days.First.Date(), days.Last.Date())
		}
		r.check(below(pointer, i), err)
	}
}

// cutOut replaces a list of ranges by what some days leave of them, and reports whether any had one of those days.
func cutOut[T any](list *[]T, days calendar.Exception, dates func(T) dateRange, part func(T, dateRange) T) (found bool) {
	var rest []T
	for _, entry := range *list {
		off, err := dates(entry).read()
		if err != nil || off.Last < days.First || days.Last < off.First {
			rest = append(rest, entry)
			continue
		}
		if found = true; off.First < days.First {
			rest = append(rest, part(entry, dateRange{off.First.Date(), (days.First - calendar.Day).Date()}))
		}
		if days.Last < off.Last {
			rest = append(rest, part(entry, dateRange{(days.Last + calendar.Day).Date(), off.Last.Date()}))
		}
	}
	*list = rest
	return found
}

// mergeCapacity keeps a resource's stored capacity up to the first of some new steps.
func (r *Revision) mergeCapacity(name string, steps gen.CapacityArray) gen.CapacityArray {
	stored, known := r.Previous.Problem.Domain.Resources[name]
	clock, err := NewClock(&r.Previous.Problem.Options, nil)
	if !known || err != nil {
		return steps
	}
	from := func(step gen.CapacityStep) model.Time {
		limit, _ := clock.Limit(step.From, false) // reading the problem reports a fault
		return limit.Time
	}
	first := from(slices.MinFunc(steps, func(a, b gen.CapacityStep) int { return cmp.Compare(from(a), from(b)) }))
	before, changing := stored.Capacity.(gen.CapacityArray)
	if !changing {
		before = gen.CapacityArray{{Capacity: PeakCapacity(stored)}}
	}
	return append(slices.DeleteFunc(slices.Clone(before), func(step gen.CapacityStep) bool { return from(step) >= first }), steps...)
}
