package calendar

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

// maxOccurrences bounds the work of expanding the recurrence rules of one file.
const maxOccurrences = 1_000_000

// rule is an RRULE, expanded on the wall clock of its event.
type rule struct {
	rrule.ROption
	// until is the last start, or endless.
	until Time
}

// rules reads those of a series that has that start.
func (r *icalReader) rules(p properties, start moment) (all []rule) {
	for _, property := range p["RRULE"] {
		if strings.TrimSpace(property.Value) == "" {
			continue
		}
		parsed, err := parseRule(property.Value, start, r.project)
		if err != nil {
			r.fail("RRULE %.80q: %w", property.Value, err)
			return nil
		}
		all = append(all, parsed)
	}
	return all
}

func parseRule(text string, start moment, project clock) (rule, error) {
	r := rule{until: endless}
	var parts []string
	for part := range strings.SplitSeq(strings.ToUpper(strings.ReplaceAll(text, " ", "")), ";") {
		value, isUntil := strings.CutPrefix(part, "UNTIL=")
		if !isUntil {
			if part != "" && !strings.HasPrefix(part, "X-") {
				parts = append(parts, part)
			}
			continue
		}
		until, err := parseStamp(value)
		switch local := until.on(project); {
		case err != nil:
			return r, err
		case until.dateOnly:
			r.until = until.at + Day - 1
		case start.dateOnly && local == local.Midnight():
			r.until = local // Outlook ends an all-day series with its last day's midnight, written in UTC.
		default:
			r.until = until.on(start.clock)
		}
	}
	option, err := rrule.StrToROption(strings.Join(parts, ";"))
	if err != nil {
		return r, err
	}
	r.ROption = *option
	return r, r.check()
}

func (r rule) ends() bool { return r.until != endless || r.Count > 0 }

// isRoutine reports whether the rule is a part of the week, where a daily one with an end is a stretch of days.
func (r rule) isRoutine() bool { return r.Freq == rrule.WEEKLY || r.Freq == rrule.DAILY && !r.ends() }

// check refuses the rules on which the library can search for ever.
func (r rule) check() error {
	dateParts := len(r.Bymonth) + len(r.Bymonthday) + len(r.Byyearday) + len(r.Byweekno) + len(r.Byweekday)
	switch {
	case r.Freq > rrule.HOURLY && (!r.ends() || dateParts+len(r.Byhour)+len(r.Byminute)+len(r.Bysecond) > 0):
		return errors.New("it recurs too often: a rule by the minute or second needs COUNT or UNTIL, and no BY part")
	case len(r.Byminute) > 4, len(r.Bysecond) > 1, len(r.Byhour) > 24:
		return errors.New("it recurs too often: BYMINUTE may list 4 minutes, and BYSECOND one second")
	case r.Freq >= rrule.DAILY && len(r.Bysetpos) > 0, len(r.Bysetpos) > 12, len(r.Byeaster) > 0,
		r.Freq == rrule.HOURLY && r.Interval > 1 && len(r.Byhour) > 0:
		return errors.New("this combination of parts is not supported")
	case r.Interval > 10_000, dateParts > 100:
		return errors.New("its interval or its lists are too long")
	}
	_, err := rrule.NewRRule(r.ROption)
	return err
}

// expand returns the starts of a series from first up to last, and takes its work out of budget.
func (r rule) expand(first, last Time, budget *int) ([]Time, error) {
	if last = min(last, r.until); last < first {
		return nil, nil
	}
	// The library hunts for a next occurrence until the year 9999. The Gregorian
	// calendar repeats every 400 years, so moving the series there bounds the hunt.
	const cycle = 146097 * Day
	shift := Time((9999-last.Clock().Year())/400) * cycle
	r.Dtstart, r.Until = (first + shift).Clock(), time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)
	series, err := rrule.NewRRule(r.ROption)
	if err != nil {
		return nil, err
	}
	var starts []Time
	next, previous := series.Iterator(), first
	for *budget > 0 {
		at, found := next()
		if !found {
			if len(starts) < r.Count {
				*budget -= cycle / Day
			} else if r.Count == 0 {
				*budget -= cycle / Day / 4
			}
			return starts, nil
		}
		start := FromClock(at) - shift
		*budget -= 1 + int((start-previous)/(32*Day))
		if start > last {
			return starts, nil
		}
		starts, previous = append(starts, start), start
	}
	return nil, fmt.Errorf("the iCalendar events recur more than %d times; end their rules with UNTIL or COUNT, or leave out old ones", maxOccurrences)
}
