package calendar

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

// MaxOccurrences bounds the work of expanding the recurrence rules of one file.
const MaxOccurrences = 1_000_000

var errTooManyOccurrences = fmt.Errorf("the iCalendar events recur more than %d times; end their rules with UNTIL or COUNT, or leave out old ones", MaxOccurrences)

// rule is an RRULE, expanded on the wall clock of its event.
type rule struct {
	option rrule.ROption
	// until is the last start, if bounded.
	until   Time
	bounded bool
}

// parseRule reads an RRULE. local turns an UNTIL in UTC to the event's clock.
func parseRule(text string, local func(utc Time) Time) (rule, error) {
	var r rule
	var parts []string
	for part := range strings.SplitSeq(strings.ToUpper(strings.ReplaceAll(text, " ", "")), ";") {
		value, isUntil := strings.CutPrefix(part, "UNTIL=")
		if !isUntil {
			if part != "" && !strings.HasPrefix(part, "X-") {
				parts = append(parts, part)
			}
			continue
		}
		until, dateOnly, utc, err := parseStamp(value)
		switch {
		case err != nil:
			return r, err
		case dateOnly:
			until += Day - 1
		case utc:
			until = local(until)
		}
		r.until, r.bounded = until, true
	}
	option, err := rrule.StrToROption(strings.Join(parts, ";"))
	if err != nil {
		return r, err
	}
	r.option = *option
	return r, checkRule(option, r.bounded || option.Count > 0)
}

// isRoutine reports whether the rule is a part of the week, where a daily one with an end is a stretch of days.
func (r rule) isRoutine() bool {
	return r.option.Freq == rrule.WEEKLY || r.option.Freq == rrule.DAILY && !r.bounded && r.option.Count == 0
}

// checkRule refuses the rules on which the library can search for ever.
func checkRule(o *rrule.ROption, ends bool) error {
	dateParts := len(o.Bymonth) + len(o.Bymonthday) + len(o.Byyearday) + len(o.Byweekno) + len(o.Byweekday)
	switch {
	case o.Freq > rrule.HOURLY && (!ends || dateParts+len(o.Byhour)+len(o.Byminute)+len(o.Bysecond) > 0):
		return errors.New("it recurs too often: a rule by the minute or second needs COUNT or UNTIL, and no BY part")
	case len(o.Byminute) > 4, len(o.Bysecond) > 1, len(o.Byhour) > 24:
		return errors.New("it recurs too often: BYMINUTE may list 4 minutes, and BYSECOND one second")
	case o.Freq >= rrule.DAILY && len(o.Bysetpos) > 0, len(o.Bysetpos) > 12, len(o.Byeaster) > 0,
		o.Freq == rrule.HOURLY && o.Interval > 1 && len(o.Byhour) > 0:
		return errors.New("this combination of parts is not supported")
	case o.Interval > 10_000, dateParts > 100:
		return errors.New("its interval or its lists are too long")
	}
	_, err := rrule.NewRRule(*o)
	return err
}

// expand returns the starts of a series from first up to last, and takes its work out of budget.
func (r rule) expand(first, last Time, budget *int) ([]Time, error) {
	if r.bounded {
		last = min(last, r.until)
	}
	if last < first {
		return nil, nil
	}
	// The library hunts for a next occurrence until the year 9999. The Gregorian
	// calendar repeats every 400 years, so moving the series there bounds the hunt.
	const cycle = 146097 * Day
	shift := Time((9999-last.Clock().Year())/400) * cycle
	option := r.option
	option.Dtstart, option.Until = (first + shift).Clock(), time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)
	series, err := rrule.NewRRule(option)
	if err != nil {
		return nil, err
	}
	var starts []Time
	next, previous := series.Iterator(), first
	for *budget > 0 {
		at, found := next()
		if !found {
			if len(starts) < option.Count {
				*budget -= cycle / Day
			} else if option.Count == 0 {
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
	return nil, errTooManyOccurrences
}

var punctuation = strings.NewReplacer("-", "", ":", "")

// parseStamp reads an iCalendar DATE or DATE-TIME.
func parseStamp(text string) (t Time, dateOnly, utc bool, err error) {
	stamp, utc := strings.CutSuffix(punctuation.Replace(strings.TrimSpace(text)), "Z")
	for i, form := range [...]string{"20060102", "20060102T150405", "20060102T1504"} {
		if parsed, err := time.Parse(form, stamp); err == nil {
			return FromClock(parsed), i == 0, utc && i > 0, nil
		}
	}
	return 0, false, false, fmt.Errorf("%.40q is not a date such as 20260302 or 20260302T090000", text)
}
