package request

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// mergeCalendar returns a stored calendar, which may be nil, with a change. Days off, exceptions and
// events add to those stored, and remove_holidays or a blank ics takes them back. It is nil for no change.
func (r *Revision) mergeCalendar(pointer string, stored, change *gen.Calendar) *gen.Calendar {
	if change == nil {
		return nil
	}
	old := codec.Or(stored, gen.Calendar{})
	merged := overlay(old, *change)
	merged.DayHours, merged.RemoveHolidays, merged.Extra = overlaid(old.DayHours, change.DayHours), nil, nil
	merged.Holidays, merged.Exceptions = slices.Clone(old.Holidays), slices.Clone(old.Exceptions)
	if len(change.RemoveHolidays) > 0 && len(change.RemoveHolidays)*(len(old.Holidays)+len(old.Exceptions)) > gen.LimitLinks {
		r.invalid.fault(pointer+"/remove_holidays", "its days times those stored are over the limit of %d; give ranges", gen.LimitLinks)
		return &merged
	}
	for i, holiday := range change.RemoveHolidays {
		days, err := readDates(holidayDates(holiday))
		place := fmt.Sprintf("%s/remove_holidays/%d", pointer, i)
		if r.takenBack[place] = err == nil && takeBack(&merged, days) || r.takenBack[place]; r.sharing {
			continue
		}
		if err == nil && !r.takenBack[place] {
			err = fmt.Errorf("this calendar has no holiday from %s to %s; take an inherited one back from the calendar that has it, or give the day hours in exceptions", days.First.Date(), days.Last.Date())
		}
		if err != nil {
			r.invalid.fault(place, "%v", err)
		}
	}
	known := make(map[[2]string]bool, len(merged.Holidays))
	for _, holiday := range merged.Holidays {
		from, to := holidayDates(holiday)
		known[[2]string{from, to}] = true
	}
	for _, holiday := range change.Holidays {
		if from, to := holidayDates(holiday); !known[[2]string{from, to}] {
			merged.Holidays = append(merged.Holidays, holiday)
		}
	}
	if change.Holidays != nil && len(change.Holidays) == 0 && len(merged.Holidays) > 0 {
		r.warn("%s/holidays is empty, which adds none and removes none; to take days off back, list them in remove_holidays", pointer)
	}
	key := func(e gen.CalendarException) string { return fmt.Sprint(e.From, codec.Or(e.To, e.From), e.Days) }
	restated := make(map[string]bool, len(change.Exceptions))
	for _, e := range change.Exceptions {
		restated[key(e)] = true
	}
	merged.Exceptions = append(slices.DeleteFunc(merged.Exceptions, func(e gen.CalendarException) bool { return restated[key(e)] }), change.Exceptions...)
	switch before, text := codec.Or(old.Ics, ""), fileText(change.Ics); {
	case change.Ics == nil:
	case strings.TrimSpace(text) == "":
		merged.Ics = nil
	case strings.Contains(before, text):
		merged.Ics = old.Ics
	case before != "" && strings.Contains(text, "BEGIN:VCALENDAR"):
		merged.Ics = new(before + "\n" + text)
	}
	return &merged
}

// shareDaysOff returns a calendar with only the days off of a change to another.
func (r *Revision) shareDaysOff(pointer string, stored, change *gen.Calendar) *gen.Calendar {
	r.sharing = true
	defer func() { r.sharing = false }()
	days := gen.Calendar{RemoveHolidays: change.RemoveHolidays, Ics: change.Ics, IcsFreeDays: change.IcsFreeDays, Holidays: append([]gen.Holiday(nil), change.Holidays...)}
	if reflect.ValueOf(days).IsZero() {
		return stored
	}
	return r.mergeCalendar(pointer, stored, &days)
}

// closeProject gives the project's new days off to the calendars of an imported file, which do not inherit from it.
func (r *Revision) closeProject(change *gen.Calendar) {
	options := &r.Problem.Options
	if options.Rules == nil || change == nil {
		return
	}
	options.Calendars = maps.Clone(options.Calendars)
	for name, named := range options.Calendars {
		if named.Base != nil && *named.Base == "" {
			options.Calendars[name] = *r.shareDaysOff("/constraints/calendar", &named, change)
		}
	}
}

// grantLeave gives a resource's new days off to those of its activities that an imported file has ignore its calendar.
func (r *Revision) grantLeave(pointer, resource string, change *gen.Calendar) {
	if r.Problem.Options.Rules == nil || change == nil {
		return
	}
	r.Problem.Domain.Activities = slices.Clone(r.Problem.Domain.Activities)
	for i := range r.Problem.Domain.Activities {
		a := &r.Problem.Domain.Activities[i]
		if a.Timing != nil && isSet(a.Timing.IgnoreResourceCalendars) && Amounts(a.Resources)[resource] > 0 && r.status(a.ID) != gen.ProgressStatusDone {
			a.Calendar = r.shareDaysOff(pointer, a.Calendar, change)
		}
	}
}

// takeBack cuts some days out of a calendar's holidays, and out of its exceptions that have no hours.
// It reports whether any of them was off.
func takeBack(c *gen.Calendar, days calendar.Exception) (found bool) {
	// rest returns what is left of a range, or cut false if that is all of it.
	rest := func(from, to string) (left [][2]string, cut bool) {
		off, err := readDates(from, to)
		if err != nil || off.Last < days.First || days.Last < off.First {
			return nil, false
		}
		if found = true; off.First < days.First {
			left = append(left, [2]string{off.First.Date(), (days.First - calendar.Day).Date()})
		}
		if days.Last < off.Last {
			left = append(left, [2]string{(days.Last + calendar.Day).Date(), off.Last.Date()})
		}
		return left, true
	}
	var holidays []gen.Holiday
	for _, holiday := range c.Holidays {
		left, cut := rest(holidayDates(holiday))
		for _, dates := range left {
			holidays = append(holidays, gen.HolidayArray(dates[:]))
		}
		if !cut {
			holidays = append(holidays, holiday)
		}
	}
	var exceptions []gen.CalendarException
	for _, e := range c.Exceptions {
		var left [][2]string
		var cut bool
		if len(e.Hours) == 0 {
			left, cut = rest(e.From, codec.Or(e.To, e.From))
		}
		for _, dates := range left {
			exceptions = append(exceptions, gen.CalendarException{From: dates[0], To: &dates[1], Days: e.Days})
		}
		if !cut {
			exceptions = append(exceptions, e)
		}
	}
	c.Holidays, c.Exceptions = holidays, exceptions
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
