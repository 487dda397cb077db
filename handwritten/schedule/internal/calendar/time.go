package calendar

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Zones must load on machines that have no zone database.
)

// Time is a reading of the project's wall clock, in seconds since 1970-01-01 00:00.
// Every day has 24 hours of it, so a daylight-saving change shifts no working day.
type Time int64

// Lengths of time, in seconds.
const (
	Minute = 60
	Hour   = 60 * Minute
	Day    = 24 * Hour
	year   = 365*Day + Day/4
	// endless is later than any date.
	endless = 1 << 61
)

// The years that a date may have.
const (
	firstYear = 1800
	lastYear  = 2399
)

const layout = "2006-01-02T15:04:05"

// FromClock returns what the clock of t's own zone reads at t.
func FromClock(t time.Time) Time {
	_, offset := t.Zone()
	return Time(t.Unix() + int64(offset))
}

// Clock returns t's date and time of day, as a UTC value.
func (t Time) Clock() time.Time { return time.Unix(int64(t), 0).UTC() }

// In returns the instant at which the clock of zone reads t. A reading that
// the clock repeats is its first; one that it skips has the offset from before.
func (t Time) In(zone *time.Location) time.Time { return clockIn(zone).toUTC(t).Clock().In(zone) }

// Midnight returns the start of t's day.
func (t Time) Midnight() Time { return t - (t%Day+Day)%Day }

// Weekday returns t's day of the week.
func (t Time) Weekday() time.Weekday { return time.Weekday((t.Midnight()/Day%7 + 11) % 7) }

// String returns t in ISO 8601, without an offset.
func (t Time) String() string { return t.Clock().Format(layout) }

// Date returns t's day in ISO 8601.
func (t Time) Date() string { return t.Clock().Format(time.DateOnly) }

// Format returns t in ISO 8601, with the offset of zone unless that is nil.
func (t Time) Format(zone *time.Location) string {
	if zone == nil {
		return t.String()
	}
	return t.In(zone).Format(layout + "-07:00")
}

// ParseTime reads an ISO 8601 date, or date and time. One with an offset is
// moved to zone, or taken as written if zone is nil. A bare date gives its
// midnight, and dateOnly says so.
func ParseTime(text string, zone *time.Location) (t Time, dateOnly bool, err error) {
	normal := strings.ToUpper(strings.TrimSpace(text))
	if len(normal) > 10 && normal[10] == ' ' {
		normal = normal[:10] + "T" + normal[11:]
	}
	// A form that does not fit allocates an error, and a plan has two dates in each row.
	clock := normal[min(len(normal), len(time.DateOnly)):]
	forms, hasOffset := []string{layout, "2006-01-02T15:04"}, strings.ContainsAny(clock, "Z+-")
	if dateOnly = clock == ""; dateOnly {
		forms = []string{time.DateOnly}
	} else if hasOffset {
		forms = []string{time.RFC3339, "2006-01-02T15:04Z07:00", layout + "Z0700"}
	}
	for _, form := range forms {
		parsed, err := time.Parse(form, normal)
		if err != nil {
			continue
		}
		if parsed.Year() < firstYear || parsed.Year() > lastYear {
			return 0, false, fmt.Errorf("%q is outside the years %d to %d", text, firstYear, lastYear)
		}
		if hasOffset && zone != nil {
			parsed = parsed.In(zone)
		}
		return FromClock(parsed), dateOnly, nil
	}
	return 0, false, fmt.Errorf("%.40q is not a date; write 2026-03-02 or 2026-03-02T09:00", text)
}

// ParseShift reads two times of day such as "09:00". An end at or before the start is on the next day.
func ParseShift(from, to string) (Shift, error) {
	start, startErr := parseTimeOfDay(from)
	end, endErr := parseTimeOfDay(to)
	start %= Day
	if end <= start {
		end += Day
	}
	return Shift{start, end}, cmp.Or(startErr, endErr)
}

func parseTimeOfDay(text string) (Time, error) {
	normal := strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(text), " ", ""))
	if normal == "24:00" || normal == "24:00:00" {
		return Day, nil
	}
	// Primavera writes 8:00 AM where that is the custom.
	for _, form := range [...]string{"15:4", "15:4:5", "3:04PM", "3PM"} {
		if parsed, err := time.Parse(form, normal); err == nil {
			return FromClock(parsed) - FromClock(parsed).Midnight(), nil
		}
	}
	return 0, fmt.Errorf("%.20q is not a time of day; write 09:00 or 17:30, up to 24:00", text)
}

// ParseWeekday reads an English day name, or its first two letters or more.
func ParseWeekday(text string) (time.Weekday, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	for day := time.Sunday; day <= time.Saturday && len(name) >= 2; day++ {
		if strings.HasPrefix(strings.ToLower(day.String()), name) {
			return day, nil
		}
	}
	return 0, fmt.Errorf("%.20q is not a day of the week; use mon, tue, wed, thu, fri, sat or sun", text)
}

// WeekdayName returns the short name that [ParseWeekday] reads.
func WeekdayName(day time.Weekday) string { return strings.ToLower(day.String()[:3]) }
