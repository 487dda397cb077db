package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/sosodev/duration"
)

// icalReader turns the components of a file into events. It keeps its first fault.
type icalReader struct {
	definitions map[string]*ics.VTimezone
	clocks      map[string]clock
	// home is the file's own clock. Either may be nil.
	project, home clock
	budget        int
	warnings      []string
	err           error
}

// ParseEvents reads iCalendar text for a project in zone. Without a zone it
// takes the file's own, and failing that each time as written.
func ParseEvents(text string, zone *time.Location) (events *Events, warnings []string, err error) {
	file, err := parseFile(text)
	if err != nil {
		return nil, nil, err
	}
	var home *time.Location
	for _, p := range file.CalendarProperties {
		if p.IANAToken == "X-WR-TIMEZONE" {
			home = namedZone(p.Value)
		}
	}
	r := &icalReader{definitions: map[string]*ics.VTimezone{}, clocks: map[string]clock{}, project: clockIn(cmp.Or(zone, home)), home: clockIn(home), budget: maxOccurrences}
	for _, definition := range file.Timezones() {
		r.definitions[propertiesOf(definition).value("TZID")] = definition
	}
	events = &Events{project: r.project, expanded: map[Span][]Span{}}
	for i, component := range file.Events() {
		e := r.event(propertiesOf(component))
		if r.err != nil {
			return nil, nil, fmt.Errorf("iCalendar event %d (%.40q): %w", i+1, e.name, r.err)
		}
		if r.project == nil && e.start.clock != nil {
			r.warn("the iCalendar events have time zones and the project has none, so their times are taken as written; set constraints.time_zone")
		}
		events.list = append(events.list, e)
	}
	if len(file.Busys()) > 0 {
		r.warn("the iCalendar text has a VFREEBUSY list, which is not read; export the events themselves")
	}
	if len(events.list) == 0 {
		r.warn("the iCalendar text has no events")
	}
	events.dropSuperseded()
	events.applyOverrides()
	return events, r.warnings, nil
}

var (
	unfolder = strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "")
	// bareZone is a property whose TZID has a colon but no quotes, as Exchange writes "(UTC+01:00) Amsterdam, Berlin".
	bareZone = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^([^:]*;TZID=)([^";]*:[^";]*)((?:;[^:]*)?:\d{8}[^:]*)$`)
	})
)

// parseFile also takes bare events, and several calendars one after another.
func parseFile(text string) (*ics.Calendar, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	lines, begun := []string{"BEGIN:VCALENDAR"}, false
	for line := range strings.Lines(unfolder.Replace(strings.TrimSpace(text))) {
		bare := strings.ToUpper(strings.TrimRight(line, " \t\r\n"))
		if line = strings.TrimRight(line, "\r\n"); strings.HasPrefix(bare, "BEGIN:") || strings.HasPrefix(bare, "END:") {
			line, begun = bare, true
		} else if strings.Count(line, ":") > 1 && strings.Contains(bare, ";TZID=") {
			if match := bareZone().FindStringSubmatch(line); match != nil {
				line = match[1] + `"` + strings.ReplaceAll(match[2], `\`, "") + `"` + match[3]
			}
		}
		if bare != "" && bare != "BEGIN:VCALENDAR" && bare != "END:VCALENDAR" {
			lines = append(lines, line)
		}
	}
	if !begun {
		return nil, errors.New("this is not iCalendar text: it has no BEGIN:VCALENDAR line; pass the file's content, not its address")
	}
	file, err := ics.ParseCalendarWithOptions(strings.NewReader(strings.Join(append(lines, "END:VCALENDAR\n"), "\n")),
		ics.WithUnknownPropertyHandler(ics.AcceptUnknownPropertyHandler))
	if err != nil {
		return nil, fmt.Errorf("the iCalendar text is damaged or cut short: %.200s", err.Error())
	}
	return file, nil
}

// properties are those of a component, by their names in capitals.
type properties map[string][]ics.IANAProperty

func propertiesOf(component ics.Component) properties {
	p := properties{}
	for _, property := range component.UnknownPropertiesIANAProperties() {
		name := strings.ToUpper(property.IANAToken)
		p[name] = append(p[name], property)
	}
	return p
}

func (p properties) value(name string) string {
	if p[name] == nil {
		return ""
	}
	return strings.TrimSpace(p[name][0].Value)
}

func (p properties) is(name, value string) bool { return strings.EqualFold(p.value(name), value) }

// parameter returns a property's value for one, whatever its case.
func parameter(p ics.IANAProperty, name string) string {
	for key, values := range p.ICalParameters {
		if strings.EqualFold(key, name) {
			return strings.Join(values, ",")
		}
	}
	return ""
}

func (r *icalReader) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); len(r.warnings) < 20 && !slices.Contains(r.warnings, text) {
		r.warnings = append(r.warnings, text)
	}
}

func (r *icalReader) fail(format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf(format, args...))
}

func (r *icalReader) event(p properties) event {
	e := event{
		uid: p.value("UID"), name: p.value("SUMMARY"),
		cancelled: p.is("STATUS", "CANCELLED"), free: p.is("TRANSP", "TRANSPARENT") || p.is("X-MICROSOFT-CDO-BUSYSTATUS", "FREE"),
	}
	e.sequence, _ = strconv.Atoi(p.value("SEQUENCE")) // Without one it is the first revision.
	starts := r.moments(p, "DTSTART")
	if ids := r.moments(p, "RECURRENCE-ID"); ids != nil {
		starts, e.replaces, e.andFuture = append(starts, ids[0]), ids[0], parameter(p["RECURRENCE-ID"][0], "RANGE") == "THISANDFUTURE"
	}
	if starts == nil {
		r.fail("it has no DTSTART")
		return e
	}
	e.start = starts[0]
	// Google writes some series in UTC, though they follow the calendar's own clock.
	// But where that clock shows another date, the days that a rule names are those of UTC.
	local := e.start.on(r.home)
	if e.start.inUTC && r.home != nil && (local.Midnight() == e.start.at.Midnight() || !strings.Contains(strings.ToUpper(p.value("RRULE")), "BY")) {
		e.start = moment{at: local, clock: r.home}
	}
	if ends := r.moments(p, "DTEND"); ends != nil {
		e.length = ends[0].on(e.start.clock) - e.start.at
	} else if text := p.value("DURATION"); text != "" {
		e.length = r.length(text)
	}
	if e.length < 0 {
		r.fail("it ends before it starts")
	}
	if p.is("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE") && e.start.at == e.start.at.Midnight() {
		e.start = moment{at: e.start.at, dateOnly: true}
	}
	if e.start.dateOnly {
		e.length = max(e.length, Day)
	}
	if p.value("EXRULE") != "" {
		r.warn("EXRULE is obsolete and not applied; list the dates with EXDATE")
	}
	e.rules, e.added, e.removed = r.rules(p, e.start), r.moments(p, "RDATE"), r.moments(p, "EXDATE")
	return e
}

func (r *icalReader) length(text string) Time {
	d, err := duration.Parse(strings.TrimPrefix(text, "+"))
	if err != nil {
		r.fail("%.40q is not a duration such as PT1H", text)
		return 0
	}
	return Time(d.ToTimeDuration() / time.Second)
}

// moments reads every date of the properties with that name.
func (r *icalReader) moments(p properties, name string) (all []moment) {
	for _, property := range p[name] {
		for text := range strings.SplitSeq(property.Value, ",") {
			if strings.TrimSpace(text) == "" {
				continue
			}
			start, end, isPeriod := strings.Cut(text, "/")
			m, err := parseStamp(start)
			if err != nil {
				r.fail("%s: %w", name, err)
			}
			if until, err := parseStamp(end); err == nil {
				m.period = until.at - m.at
			} else if isPeriod {
				m.period = r.length(end)
			}
			if id := parameter(property, "TZID"); id != "" && !m.inUTC && !m.dateOnly {
				m.clock = r.clockOf(id)
			}
			all = append(all, m)
		}
	}
	return all
}

var punctuation = strings.NewReplacer("-", "", ":", "")

// parseStamp reads an iCalendar DATE or DATE-TIME.
func parseStamp(text string) (moment, error) {
	stamp, inUTC := strings.CutSuffix(punctuation.Replace(strings.TrimSpace(text)), "Z")
	for i, form := range [...]string{"20060102", "20060102T150405", "20060102T1504"} {
		if parsed, err := time.Parse(form, stamp); err == nil && inUTC && i > 0 {
			return moment{at: FromClock(parsed), clock: clockIn(time.UTC), inUTC: true}, nil
		} else if err == nil {
			return moment{at: FromClock(parsed), dateOnly: i == 0}, nil
		}
	}
	return moment{}, fmt.Errorf("%.40q is not a date such as 20260302 or 20260302T090000", text)
}
