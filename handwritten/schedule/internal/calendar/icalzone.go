package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
)

// clock converts between a zone's wall clock and UTC.
type clock interface {
	toUTC(wall Time) Time
	fromUTC(utc Time) Time
}

type zoneClock struct{ zone *time.Location }

func (z zoneClock) toUTC(wall Time) Time  { return Time(wall.In(z.zone).Unix()) }
func (z zoneClock) fromUTC(utc Time) Time { return FromClock(utc.Clock().In(z.zone)) }

// definedClock is a zone that only the file's VTIMEZONE describes: its changes, in order.
type definedClock []offsetChange

type offsetChange struct{ utc, offset Time }

func (d definedClock) offset(utc Time) Time {
	i, _ := slices.BinarySearchFunc(d, utc+1, func(c offsetChange, t Time) int { return cmp.Compare(c.utc, t) })
	return d[max(i-1, 0)].offset
}

func (d definedClock) fromUTC(utc Time) Time { return utc + d.offset(utc) }

func (d definedClock) toUTC(wall Time) Time {
	first, second := wall-d.offset(wall-Day), wall-d.offset(wall+Day)
	if d.fromUTC(first) != wall && d.fromUTC(second) == wall {
		return second
	}
	return first
}

// clockOf resolves a TZID: by its name if that is known, else by the file's definition.
func (r *icalReader) clockOf(id string) (clock, error) {
	if known, ok := r.clocks[id]; ok {
		return known, nil
	}
	if len(r.clocks) >= maxZones {
		return nil, fmt.Errorf("the file names more than %d time zones", maxZones)
	}
	var found clock
	if zone := namedZone(id); zone != nil {
		found = zoneClock{zone}
	} else if definition := r.definitions[id]; definition != nil {
		defined, err := r.defineClock(definition)
		if err != nil {
			return nil, fmt.Errorf("time zone %.60q: %w", id, err)
		}
		found = defined
	} else if zone, exact := displayedZone(id); zone != nil {
		if !exact {
			r.warn("time zone %q is read as a fixed offset, without daylight saving", id)
		}
		found = zoneClock{zone}
	} else {
		r.warn("time zone %.60q is unknown, so its events are taken to be in the project's local time", id)
	}
	r.clocks[id] = found
	return found, nil
}

const maxZones = 500

func (r *icalReader) defineClock(definition *ics.VTimezone) (definedClock, error) {
	var changes definedClock
	for _, part := range definition.Components {
		p := properties(part.UnknownPropertiesIANAProperties())
		onset, _, _, err := parseStamp(p.value("DTSTART"))
		if err != nil {
			return nil, err
		}
		from, fromErr := parseOffset(p.value("TZOFFSETFROM"))
		to, toErr := parseOffset(p.value("TZOFFSETTO"))
		if err := cmp.Or(fromErr, toErr); err != nil {
			return nil, err
		}
		onsets, err := r.onsets(p, onset, from)
		if err != nil {
			return nil, err
		}
		for _, at := range onsets {
			changes = append(changes, offsetChange{at - from, to})
		}
	}
	if len(changes) == 0 {
		return nil, fmt.Errorf("it has no STANDARD part")
	}
	slices.SortFunc(changes, func(a, b offsetChange) int { return cmp.Compare(a.utc, b.utc) })
	return changes, nil
}

func (r *icalReader) onsets(p properties, first, offset Time) ([]Time, error) {
	onsets := []Time{first}
	for date := range p.all("RDATE") {
		for text := range strings.SplitSeq(date.Value, ",") {
			if at, _, _, err := parseStamp(text); err == nil {
				onsets = append(onsets, at)
			}
		}
	}
	text := p.value("RRULE")
	if text == "" {
		return onsets, nil
	}
	yearly, err := parseRule(text, func(utc Time) Time { return utc + offset })
	if err != nil {
		return nil, err
	}
	// Exchange starts its rules in 1601, which only costs time.
	if early := 1970 - first.Clock().Year(); early > 0 && yearly.option.Count == 0 {
		first = FromClock(first.Clock().AddDate(early, 0, 0))
	}
	more, err := yearly.expand(first, (2200-1970)*year, &r.budget)
	return append(onsets, more...), err
}

func parseOffset(text string) (Time, error) {
	for _, form := range []string{"-0700", "-070000"} {
		if parsed, err := time.Parse(form, text); err == nil {
			_, offset := parsed.Zone()
			return Time(offset), nil
		}
	}
	return 0, fmt.Errorf("%.20q is not an offset such as +0100", text)
}
