package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	ics "github.com/arran4/golang-ical"
)

const maxZones = 500

// clockOf resolves a TZID: by its name if that is known, else by the file's definition.
func (r *icalReader) clockOf(id string) clock {
	if known, ok := r.clocks[id]; ok || r.err != nil {
		return known
	}
	if len(r.clocks) >= maxZones {
		r.fail("the file names more than %d time zones", maxZones)
		return nil
	}
	r.clocks[id] = nil // The dates of a definition may name it too.
	if zone := namedZone(id); zone != nil {
		r.clocks[id] = clockIn(zone)
	} else if definition := r.definitions[id]; definition != nil {
		r.clocks[id] = r.define(id, definition)
	} else if zone, exact := displayedZone(id); zone != nil {
		if r.clocks[id] = clockIn(zone); !exact {
			r.warn("time zone %q is read as a fixed offset, without daylight saving", id)
		}
	} else {
		r.warn("time zone %.60q is unknown, so its events are taken to be in the project's local time", id)
	}
	return r.clocks[id]
}

// define makes a clock of a VTIMEZONE. Each of its parts is a series, of the times at which an offset comes into use.
func (r *icalReader) define(id string, definition *ics.VTimezone) clock {
	type change struct{ utc, offset Time }
	var changes []change
	for _, part := range definition.Components {
		p := propertiesOf(part)
		start, err := parseStamp(p.value("DTSTART"))
		r.err = cmp.Or(r.err, err)
		from, to := r.offset(p.value("TZOFFSETFROM")), r.offset(p.value("TZOFFSETTO"))
		start.clock = func(Time) Time { return from }
		series := event{start: start, rules: r.rules(p, start), added: r.moments(p, "RDATE")}
		// Exchange starts its rules in 1601, which only costs time.
		if first := start.at.Clock(); first.Year() < 1970 && series.rules != nil && series.rules[0].Count == 0 {
			series.start.at = FromClock(first.AddDate(1970-first.Year(), 0, 0))
		}
		onsets, err := series.starts((2200-1970)*year, nil, &r.budget)
		r.err = cmp.Or(r.err, err)
		for _, onset := range onsets {
			changes = append(changes, change{onset.at - from, to})
		}
	}
	if changes == nil {
		r.fail("it has no STANDARD part")
	}
	if r.err != nil {
		r.err = fmt.Errorf("time zone %.60q: %w", id, r.err)
		return nil
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.utc, b.utc) })
	return func(utc Time) Time {
		i, _ := slices.BinarySearchFunc(changes, utc+1, func(c change, t Time) int { return cmp.Compare(c.utc, t) })
		return changes[max(i-1, 0)].offset
	}
}

func (r *icalReader) offset(text string) Time {
	for _, form := range []string{"-0700", "-070000"} {
		if parsed, err := time.Parse(form, text); err == nil {
			_, offset := parsed.Zone()
			return Time(offset)
		}
	}
	r.fail("%.20q is not an offset such as +0100", text)
	return 0
}
