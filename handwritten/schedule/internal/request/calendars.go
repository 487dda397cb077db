package request

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/files"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// ErrNoWorkingTime is the fault of a calendar, or of several together, in which nothing can be done.
var ErrNoWorkingTime = errors.New("there is no working time from the start date on; check working_days, hours and holidays")

var errTooManyCalendars = fmt.Errorf("the plan has more than %d different calendars; name shared ones in constraints.calendars", gen.LimitCalendars)

// resolved is a calendar with all that it inherits. Equal calendars share one.
type resolved struct {
	number     int
	definition calendar.Definition
	calendar   *calendar.Calendar
}

// calendars resolves those of a request.
type calendars struct {
	sources           map[string]gen.Calendar
	standard, project *resolved
	// named has nil for a calendar that is being resolved.
	named, resources map[string]*resolved
	// budgets are the resources that are used up, and keep no hours.
	budgets map[string]bool
	// known is keyed by what makes each calendar.
	known        map[string]*resolved
	events       map[string]*calendar.Events
	wall, actual *calendar.Calendar
	warnings     []string
}

// Warnings lists what was approximated so far.
func (c *Clock) Warnings() []string { return c.warnings }

func (c *Clock) warn(text string) { c.warnings = including(c.warnings, text) }

func (c *Clock) readCalendars(options *gen.Constraints, resources map[string]gen.Resource) (err error) {
	c.calendars = calendars{
		sources: options.Calendars, named: map[string]*resolved{}, resources: map[string]*resolved{},
		budgets: map[string]bool{}, known: map[string]*resolved{}, events: map[string]*calendar.Events{},
		wall: calendar.Continuous(c.Start, nil), actual: calendar.Continuous(c.Start, c.Zone),
	}
	week := calendar.Standard()
	week.Budget = &calendar.Budget{}
	c.standard = &resolved{definition: week, calendar: calendar.New(week, c.Start)}
	if c.project, err = c.resolve(cmp.Or(options.Calendar, &gen.Calendar{})); err == nil {
		err = c.usable(c.project.calendar)
	}
	if err != nil {
		return fmt.Errorf("constraints.calendar: %w", err)
	}
	for name, resource := range sorted(resources) {
		if c.budgets[name] = !resource.RenewableOrDefault(); resource.Calendar != nil {
			if c.resources[name], err = c.resolve(resource.Calendar); err != nil {
				return fmt.Errorf("the calendar of resource %q: %w", name, err)
			}
		}
	}
	return nil
}

func (c *Clock) usable(days *calendar.Calendar) error {
	if err := days.Check(c.Start); err != nil {
		return err
	}
	if first := days.StartAt(0); first >= days.Horizon().To {
		return ErrNoWorkingTime
	}
	return nil
}

func (c *Clock) byName(name string) (*resolved, error) {
	if name == "" {
		return c.standard, nil
	}
	source, declared := c.sources[name]
	found, begun := c.named[name]
	switch {
	case !declared:
		return nil, fmt.Errorf("constraints.calendars has no %.60q", name)
	case begun && found == nil:
		return nil, fmt.Errorf("calendar %.60q inherits from itself", name)
	case begun:
		return found, nil
	case len(c.named) >= gen.LimitCalendars:
		return nil, errTooManyCalendars
	}
	c.named[name] = nil
	found, err := c.resolve(&source)
	if c.named[name] = found; err != nil {
		delete(c.named, name)
		return nil, fmt.Errorf("calendar %.60q: %.400s", name, err.Error())
	}
	return found, nil
}

func (c *Clock) resolve(source *gen.Calendar) (base *resolved, err error) {
	if base = cmp.Or(c.project, c.standard); source.Base != nil {
		if base, err = c.byName(*source.Base); err != nil {
			return nil, err
		}
	}
	week, weekErr := readWeek(source, base.definition.Week)
	exceptions, datesErr := readExceptions(source)
	events, eventsErr := c.readEvents(source.Ics, source.IcsFreeDays)
	if err := cmp.Or(weekErr, datesErr, about("ics", eventsErr)); err != nil {
		return nil, err
	}
	if shifts, _ := readShifts(source.Hours); len(shifts) > 0 && isLikelyTwelveHour(shifts[len(shifts)-1]) {
		from, to := shifts[len(shifts)-1].Hours()
		c.warn(fmt.Sprintf("the hours from %s to %s run past midnight; times are on the 24-hour clock, so 5 pm is 17:00", from, to))
	}
	if len(exceptions) == 0 && events == nil && slices.EqualFunc(week[:], base.definition.Week[:], slices.Equal) {
		return base, nil
	}
	return c.remember(fmt.Sprintf("%d %v %v %p", base.number, week, exceptions, events), func() *resolved {
		d := base.definition
		d.Week, d.Exceptions = week, slices.Concat(d.Exceptions, exceptions)
		if events != nil {
			d.TimeOff = append(slices.Clip(d.TimeOff), events)
		}
		return &resolved{definition: d, calendar: calendar.New(d, c.Start)}
	})
}

func (c *Clock) remember(key string, build func() *resolved) (*resolved, error) {
	if c.known[key] == nil {
		if len(c.known) >= gen.LimitCalendars {
			return &resolved{}, errTooManyCalendars
		}
		c.known[key] = build()
		c.known[key].number = len(c.known)
	}
	return c.known[key], c.known[key].calendar.Check(c.Start)
}

// fileText reads a file's content that a client passed on as it was saved.
func fileText(content *string) string {
	text, _, _ := files.Text([]byte(codec.Or(content, "")), "utf-8") // It came as JSON, so it decodes.
	return text
}

func (c *Clock) readEvents(text *string, freeDays *gen.FreeDays) (*calendar.Events, error) {
	if text == nil {
		return nil, nil
	}
	if strings.TrimSpace(*text) == "" {
		c.warn("a calendar's ics is empty, so it adds no time off")
		return nil, nil
	}
	key, areOff := *text, (*bool)(nil)
	if freeDays != nil {
		key, areOff = string(*freeDays)+*text, new(*freeDays == gen.FreeDaysOff)
	}
	if c.events[key] == nil {
		events, warnings, err := calendar.ParseEvents(fileText(text), c.Zone)
		if err != nil {
			return nil, err
		}
		for _, warning := range append(warnings, events.ReadFreeDays(areOff)...) {
			c.warn(warning)
		}
		c.events[key] = events
	}
	return c.events[key], nil
}

// activityCalendar returns when an activity that uses those resources can be
// worked on: when its own calendar and all of theirs agree. The project's takes
// part only if the activity has none, and then only for a resource without one.
// Its pauses are taken out.
func (c *Clock) activityCalendar(a *gen.Activity, resources []string) (*calendar.Calendar, error) {
	days, err := c.unpausedCalendar(a, resources)
	if err != nil || a.Timing == nil || len(a.Timing.Pauses) == 0 {
		return days, err
	}
	var pauses []calendar.Span
	for i, pause := range a.Timing.Pauses {
		from, fromErr := c.point(pause[0], false)
		to, toErr := c.point(pause[1], true)
		if err := cmp.Or(fromErr, toErr); err != nil {
			return nil, fmt.Errorf("timing.pauses[%d]: %w", i, err)
		}
		if to < from {
			return nil, fmt.Errorf("timing.pauses[%d] ends before it starts", i)
		}
		pauses = append(pauses, calendar.Span{From: c.Start + calendar.Time(from), To: c.Start + calendar.Time(to)})
	}
	paused, err := c.remember(fmt.Sprintf("%p without %v", days, pauses), func() *resolved { return &resolved{calendar: days.Without(pauses)} })
	return paused.calendar, err
}

func (c *Clock) unpausedCalendar(a *gen.Activity, resources []string) (*calendar.Calendar, error) {
	if isSet(a.Elapsed) {
		return c.elapsed(a.Duration), nil
	}
	var parts []*resolved
	if a.Calendar != nil {
		own, err := c.resolve(a.Calendar)
		if err != nil {
			return nil, fmt.Errorf("its calendar: %w", err)
		}
		parts = append(parts, own)
	}
	if a.Timing != nil && isSet(a.Timing.IgnoreResourceCalendars) {
		resources = nil
	}
	var named []string
	for _, name := range resources {
		if own := c.resources[name]; own != nil {
			parts, named = append(parts, own), append(named, name)
		} else if a.Calendar == nil && !c.budgets[name] {
			parts = append(parts, c.project)
		}
	}
	common, err := c.intersect(parts)
	if err != nil || common == c.Project {
		return common, err
	}
	if err = c.usable(common); err != nil && len(named) > 0 {
		return nil, fmt.Errorf("between its calendar and that of %s, %w", strings.Join(named, " and "), err)
	}
	return common, about("its calendar", err)
}

// resourceCalendar returns nil for a resource that has no calendar of its own.
func (c *Clock) resourceCalendar(name string) *calendar.Calendar {
	return cmp.Or(c.resources[name], &resolved{}).calendar
}

func (c *Clock) intersect(parts []*resolved) (*calendar.Calendar, error) {
	slices.SortFunc(parts, func(a, b *resolved) int { return a.number - b.number })
	switch parts = slices.Compact(parts); len(parts) {
	case 0:
		return c.Project, nil
	case 1:
		return parts[0].calendar, nil
	}
	key, all := "all of", make([]*calendar.Calendar, len(parts))
	for i, part := range parts {
		key, all[i] = fmt.Sprint(key, " ", part.number), part.calendar
	}
	common, err := c.remember(key, func() *resolved { return &resolved{calendar: calendar.Intersect(all[0], all[1:]...)} })
	return common.calendar, err
}

// LagCalendar returns the calendar that a link's lags count in.
func (c *Clock) LagCalendar(link *gen.Link) (*calendar.Calendar, error) {
	switch {
	case isSet(link.Elapsed):
		return c.elapsed(cmp.Or(link.Lag, link.MaxLag)), nil
	case link.Calendar == nil:
		return c.Project, nil
	}
	named, err := c.byName(*link.Calendar)
	if err != nil {
		return nil, err
	}
	return named.calendar, c.usable(named.calendar)
}

// elapsed counts hours as they really pass, and days from one time of day to the same, whatever daylight saving does.
func (c *Clock) elapsed(span gen.Span) *calendar.Calendar {
	inDays := c.elapsedUnit == calendar.Day
	if iso, is := span.(gen.SpanString); is {
		inDays = strings.ContainsAny(string(iso), "DWdw")
	}
	if inDays {
		return c.wall
	}
	return c.actual
}

// CountsRealHours tells the calendar of elapsed hours from that of elapsed days.
func (c *Clock) CountsRealHours(days *calendar.Calendar) bool { return days == c.actual }
