package calendar

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/sosodev/duration"
)

// icalReader turns the components of a file into events.
type icalReader struct {
	definitions map[string]*ics.VTimezone
	clocks      map[string]clock
	project     clock
	budget      int
	warnings    []string
}

// ParseEvents reads iCalendar text for a project in zone. Without a zone it
// takes the file's own, and failing that each time as written.
func ParseEvents(text string, zone *time.Location) (events *Events, warnings []string, err error) {
	file, err := parseFile(text)
	if err != nil {
		return nil, nil, err
	}
	r := &icalReader{definitions: map[string]*ics.VTimezone{}, clocks: map[string]clock{}, budget: MaxOccurrences}
	for _, definition := range file.Timezones() {
		r.definitions[properties(definition.Properties).value("TZID")] = definition
	}
	var home *time.Location
	for _, p := range file.CalendarProperties {
		if p.IANAToken == "X-WR-TIMEZONE" {
			home = namedZone(p.Value)
		}
	}
	events = &Events{}
	if zone == nil {
		zone = home
	}
	if zone != nil {
		events.project, r.project = zoneClock{zone}, zoneClock{zone}
	}
	for i, component := range file.Events() {
		p := properties(component.Properties)
		e, err := r.event(p, home)
		if err != nil {
			return nil, nil, fmt.Errorf("iCalendar event %d (%.40q): %w", i+1, p.value("SUMMARY"), err)
		}
		if zone == nil && e.start.clock != nil {
			r.warn("the iCalendar events have time zones and the project has none, so their times are taken as written; set constraints.time_zone")
		}
		events.list = append(events.list, e)
	}
	if slices.ContainsFunc(file.Components, func(c ics.Component) bool { _, is := c.(*ics.VBusy); return is }) {
		r.warn("the iCalendar text has a VFREEBUSY list, which is not read; export the events themselves")
	}
	if len(events.list) == 0 {
		r.warn("the iCalendar text has no events")
	}
	events.dropSuperseded()
	events.applyOverrides()
	return events, r.warnings, nil
}

// parseFile also takes bare events, and several calendars one after another.
func parseFile(text string) (*ics.Calendar, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	var body strings.Builder
	begun := false
	for line := range strings.Lines(unfolder.Replace(strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")))) {
		switch bare := strings.ToUpper(strings.TrimRight(line, " \t\r\n")); {
		case bare == "" || bare == "END:VCALENDAR":
		case bare == "BEGIN:VCALENDAR":
			begun = true
		case strings.HasPrefix(bare, "BEGIN:") || strings.HasPrefix(bare, "END:"):
			begun = true
			body.WriteString(bare + "\n")
		default:
			body.WriteString(quoteZone(strings.TrimRight(line, "\r\n")) + "\n")
		}
	}
	if !begun {
		return nil, errors.New("this is not iCalendar text: it has no BEGIN:VCALENDAR line; pass the file's content, not its address")
	}
	file, err := ics.ParseCalendarWithOptions(strings.NewReader("BEGIN:VCALENDAR\n"+body.String()+"END:VCALENDAR\n"),
		ics.WithUnknownPropertyHandler(ics.AcceptUnknownPropertyHandler))
	if err != nil {
		return nil, fmt.Errorf("the iCalendar text is damaged or cut short: %.200s", err.Error())
	}
	return file, nil
}

var unfolder = strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "")

// bareZone is a property whose TZID has a colon but no quotes, as Exchange writes "(UTC+01:00) Amsterdam, Berlin".
var bareZone = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^([^:]*;TZID=)([^";]*:[^";]*)((?:;[^:]*)?:\d{8}[^:]*)$`)
})

func quoteZone(line string) string {
	if strings.Count(line, ":") < 2 || !strings.Contains(strings.ToUpper(line), ";TZID=") {
		return line
	}
	match := bareZone().FindStringSubmatch(line)
	if match == nil {
		return line
	}
	return match[1] + `"` + strings.ReplaceAll(match[2], `\`, "") + `"` + match[3]
}

// parameter returns a property's values for one, whatever its case.
func parameter(p ics.IANAProperty, name string) []string {
	for key, values := range p.ICalParameters {
		if strings.EqualFold(key, name) {
			return values
		}
	}
	return nil
}

func (r *icalReader) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); len(r.warnings) < 20 && !slices.Contains(r.warnings, text) {
		r.warnings = append(r.warnings, text)
	}
}

func (r *icalReader) event(p properties, home *time.Location) (e event, err error) {
	e.uid, e.name = p.value("UID"), p.value("SUMMARY")
	e.sequence, _ = strconv.Atoi(p.value("SEQUENCE")) // Without one it is the first revision.
	e.cancelled = strings.EqualFold(p.value("STATUS"), "CANCELLED")
	e.free = strings.EqualFold(p.value("TRANSP"), "TRANSPARENT") || strings.EqualFold(p.value("X-MICROSOFT-CDO-BUSYSTATUS"), "FREE")
	starts, err := r.moments(p, "DTSTART")
	if err != nil {
		return e, err
	}
	if e.replaces, err = r.moments(p, "RECURRENCE-ID"); err != nil {
		return e, err
	}
	for id := range p.all("RECURRENCE-ID") {
		e.andFuture = slices.Contains(parameter(id, "RANGE"), "THISANDFUTURE")
	}
	if starts = append(starts, e.replaces...); len(starts) == 0 {
		return e, errors.New("it has no DTSTART")
	}
	e.start = starts[0]
	// Google writes some series in UTC, though they follow the calendar's own clock.
	// But where that clock shows another date, the days that a rule names are those of UTC.
	if e.start.clock == (zoneClock{time.UTC}) && home != nil {
		local := e.start.on(zoneClock{home})
		if local.Midnight() == e.start.at.Midnight() || !strings.Contains(strings.ToUpper(p.value("RRULE")), "BY") {
			e.start = moment{at: local, clock: zoneClock{home}}
		}
	}
	if err := r.length(p, &e); err != nil {
		return e, err
	}
	if strings.EqualFold(p.value("X-MICROSOFT-CDO-ALLDAYEVENT"), "TRUE") && e.start.at == e.start.at.Midnight() {
		e.start = moment{at: e.start.at, dateOnly: true}
	}
	if e.start.dateOnly {
		e.length = max(e.length, Day)
	}
	return e, r.recurrence(p, &e)
}

func (r *icalReader) length(p properties, e *event) error {
	ends, err := r.moments(p, "DTEND")
	if err != nil {
		return err
	}
	if len(ends) > 0 {
		e.length = ends[0].on(e.start.clock) - e.start.at
	} else if text := p.value("DURATION"); text != "" {
		if e.length, err = parseLength(text); err != nil {
			return err
		}
	}
	if e.length < 0 {
		return errors.New("it ends before it starts")
	}
	return nil
}

func parseLength(text string) (Time, error) {
	d, err := duration.Parse(strings.TrimPrefix(text, "+"))
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a duration such as PT1H", text)
	}
	return Time(d.ToTimeDuration() / time.Second), nil
}

func (r *icalReader) recurrence(p properties, e *event) (err error) {
	for text := range p.all("RRULE") {
		if strings.TrimSpace(text.Value) == "" {
			continue
		}
		parsed, err := parseRule(text.Value, func(utc Time) Time {
			until := moment{at: utc, clock: zoneClock{time.UTC}}
			// Outlook ends an all-day series with its last day's midnight, written in UTC.
			if local := until.on(r.project); e.start.dateOnly && local == local.Midnight() {
				return local
			}
			return until.on(e.start.clock)
		})
		if err != nil {
			return fmt.Errorf("RRULE %.80q: %w", text.Value, err)
		}
		e.rules = append(e.rules, parsed)
	}
	if p.value("EXRULE") != "" {
		r.warn("EXRULE is obsolete and not applied; list the dates with EXDATE")
	}
	if e.added, err = r.moments(p, "RDATE"); err != nil {
		return err
	}
	e.removed, err = r.moments(p, "EXDATE")
	return err
}

// moments reads every date of the properties with that name.
func (r *icalReader) moments(p properties, name string) ([]moment, error) {
	var moments []moment
	for property := range p.all(name) {
		for text := range strings.SplitSeq(property.Value, ",") {
			if strings.TrimSpace(text) == "" {
				continue
			}
			m, err := r.moment(text, parameter(property, "TZID"))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			moments = append(moments, m)
		}
	}
	return moments, nil
}

func (r *icalReader) moment(text string, zone []string) (m moment, err error) {
	start, end, isPeriod := strings.Cut(text, "/")
	var utc bool
	if m.at, m.dateOnly, utc, err = parseStamp(start); err != nil {
		return m, err
	}
	if isPeriod {
		if until, _, _, stampErr := parseStamp(end); stampErr == nil {
			m.period = until - m.at
		} else if m.period, err = parseLength(end); err != nil {
			return m, err
		}
	}
	if utc {
		m.clock = zoneClock{time.UTC}
	} else if len(zone) > 0 && !m.dateOnly {
		m.clock, err = r.clockOf(strings.Join(zone, ","))
	}
	return m, err
}

type properties []ics.IANAProperty

func (p properties) all(name string) iter.Seq[ics.IANAProperty] {
	return func(yield func(ics.IANAProperty) bool) {
		for _, property := range p {
			if strings.EqualFold(property.IANAToken, name) && !yield(property) {
				return
			}
		}
	}
}

func (p properties) value(name string) string {
	for property := range p.all(name) {
		return strings.TrimSpace(property.Value)
	}
	return ""
}
