package calendar

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	ics "github.com/arran4/golang-ical"
)

// clock gives a zone's offset from UTC at an instant.
type clock func(utc Time) Time

// clockIn returns nil for no zone.
func clockIn(zone *time.Location) clock {
	if zone == nil {
		return nil
	}
	return func(utc Time) Time { return FromClock(utc.Clock().In(zone)) - utc }
}

// toUTC follows the rules of [Time.In].
func (offset clock) toUTC(wall Time) Time {
	first := wall - offset(wall-Day)
	if first+offset(first) != wall {
		if second := wall - offset(wall+Day); second+offset(second) == wall {
			return second
		}
	}
	return first
}

// LoadZone finds a zone by its IANA name, its Windows name or the name that Exchange displays.
func LoadZone(name string) (*time.Location, error) {
	if zone := namedZone(name); zone != nil {
		return zone, nil
	}
	if zone, _ := displayedZone(name); zone != nil {
		return zone, nil
	}
	return nil, fmt.Errorf("%.60q is not a time zone; use an IANA name such as Europe/Berlin or America/New_York", name)
}

func namedZone(name string) *time.Location {
	name = strings.Trim(name, `" `)
	if name == "tzone://Microsoft/Utc" {
		return time.UTC
	}
	if zone := ics.WindowsTimezoneToIANA(name); zone != nil {
		return zone
	}
	// Some programs put a path before the name: /mozilla.org/20050126_1/Europe/Berlin.
	for rest, more := name, len(name) < 100; more; _, rest, more = strings.Cut(rest, "/") {
		// "Local" would make a plan depend on the machine.
		if rest != "" && rest != "Local" && rest != "localtime" {
			if zone, err := time.LoadLocation(rest); err == nil {
				return zone
			}
		}
	}
	return nil
}

var displayName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\(?(?:UTC|GMT) ?(?:([+-])(\d\d?)(?:[:.]?(\d\d))?)?\)?(?: (.{0,100}))?$`)
})

// displayedZone reads a name such as "(GMT+10:00) Canberra, Melbourne, Sydney".
// If it knows none of the places, the zone is the bare offset and exact is false.
func displayedZone(name string) (zone *time.Location, exact bool) {
	match := displayName().FindStringSubmatch(strings.Trim(name, `" `))
	if match == nil {
		return nil, false
	}
	hours, _ := strconv.Atoi(match[2])
	minutes, _ := strconv.Atoi(match[3])
	offset := hours*Hour + minutes*Minute
	if offset > 14*Hour {
		return nil, false
	}
	if match[1] == "-" {
		offset = -offset
	}
	places := strings.FieldsFunc(match[4], func(r rune) bool { return strings.ContainsRune(",;:()", r) })
	for _, place := range places {
		for _, candidate := range zoneNames(strings.TrimSpace(place)) {
			if zone := namedZone(candidate); zone != nil && usesOffset(zone, offset) {
				return zone, true
			}
		}
	}
	return time.FixedZone(name, offset), len(places) == 0
}

// zoneNames guesses the zones of a place: "Eastern Time" has a Windows name, and "Sydney" an IANA one.
func zoneNames(place string) []string {
	names := []string{strings.TrimSuffix(place, " Time") + " Standard Time"}
	for _, region := range []string{"Europe", "America", "Asia", "Australia", "Pacific", "Africa", "Atlantic", "US"} {
		names = append(names, region+"/"+strings.ReplaceAll(place, " ", "_"))
	}
	return names
}

// usesOffset reports whether offset is the zone's winter time, which is what Exchange displays.
func usesOffset(zone *time.Location, offset int) bool {
	_, january := time.Date(2025, time.January, 15, 0, 0, 0, 0, zone).Zone()
	_, july := time.Date(2025, time.July, 15, 0, 0, 0, 0, zone).Zone()
	return min(january, july) == offset
}
