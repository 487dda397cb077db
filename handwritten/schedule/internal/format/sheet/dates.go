package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

var (
	numericDate = outline.Pattern(`^(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})\.?$`)
	timeSuffix  = outline.Pattern(`(?i)[ ,T]+(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?$`)
	dateFillers = strings.NewReplacer("-", " ", "/", " ", ",", " ", ".", " ", "1st", "1", "2nd", "2", "3rd", "3", "th ", " ", "th,", " ", "Sept ", "Sep ")
)

// settleDates finds whether the day or the month comes first, and when the plan starts.
func (r *reader) settleDates() error {
	order := codec.Or(r.in.DateOrder, "")
	var ambiguous error
	for _, t := range r.tasks {
		for _, field := range dateFields {
			text := r.cell(t, field)
			if order != "" || text == "" {
				continue
			}
			switch d := parseWrittenDate(text, r.zone); {
			case d.dayFirst == d.monthFirst:
			case d.monthFirst == 0:
				order = gen.DateOrderDmy
			case d.dayFirst == 0:
				order = gen.DateOrderMdy
			case ambiguous == nil:
				ambiguous = r.sheet.Fault(t.cells, field, fmt.Errorf("%q could be %s or %s; pass date_order dmy or mdy", text, d.dayFirst.Date(), d.monthFirst.Date()))
			}
		}
	}
	if r.dayFirst = order == gen.DateOrderDmy; order == "" && ambiguous != nil {
		return ambiguous
	}
	c := &r.Constraints
	if c.StartDate == nil && !r.exported {
		for _, t := range r.tasks {
			for _, field := range [...]string{fieldStart, fieldRelease, fieldActualStart} {
				start, _ := r.date(r.cell(t, field))
				c.StartDate = outline.Sooner(c.StartDate, start.Midnight())
			}
		}
	}
	if c.StartDate == nil {
		return nil
	}
	err := r.StartClock()
	if err == nil {
		r.DaySeconds, r.weekDays = float64(r.Clock.Day), r.Clock.WeekDays()
	}
	return err
}

// date returns 0 if text is none.
func (r *reader) date(text string) (t calendar.Time, hasTime bool) {
	if text == "" || r.exported && r.Constraints.StartDate == nil {
		return 0, false
	}
	d := parseWrittenDate(text, r.zone)
	if t = d.monthFirst; r.dayFirst {
		t = d.dayFirst
	}
	return t, d.hasTime && (t != t.Midnight() || r.exported)
}

const undecided = "dates and resources that are still to be decided were left out, on lines"

func isUndecided(text string) bool {
	return slices.Contains([]string{"tbd", "tbc", "tba", "?", "??", "???", "unassigned"}, strings.ToLower(text))
}

// moment reads a date, or a number of time units. The time is 0 unless it is a date.
func (r *reader) moment(t *task, field string) (gen.Moment, calendar.Time, error) {
	text := r.cell(t, field)
	if text == "" {
		return nil, 0, nil
	}
	if isUndecided(text) {
		r.Warnings.Add(undecided, strconv.Itoa(t.cells.Line))
		return nil, 0, nil
	}
	date, hasTime := r.date(text)
	isEnd := slices.Contains([]string{fieldFinish, fieldDeadline, fieldDue, fieldActualFinish, fieldBaselineFinish}, field)
	switch {
	case date != 0 && r.Clock == nil && field == fieldDeadline:
		return nil, 0, fmt.Errorf("%q is a date, but the plan has no start; add a Start column or pass start_date", text)
	case date != 0 && r.Clock == nil:
		r.Warnings.Add("the plan has no start, so dates were not used; pass start_date to use those of", r.sheet.Heading(field))
		return nil, 0, nil
	case date != 0 && !hasTime && isEnd:
		date += calendar.Day
		fallthrough
	case date != 0:
		return gen.MomentString(date.String()), date, nil
	}
	number, err := r.sheet.Number(text)
	if err != nil {
		return nil, 0, fmt.Errorf("%.40q is not a date, or has its day and month in another order than the others; write it as 2026-03-02, or pass %s to do without the column",
			text, r.sheet.Mapping(map[string]string{field: ""}))
	}
	r.inDays = true // The unit must stay as it is.
	return gen.MomentNumber(number), 0, nil
}

// writtenDate is a date in a cell, which may have two readings.
type writtenDate struct {
	// dayFirst and monthFirst are 0 where that order makes no date.
	dayFirst, monthFirst calendar.Time
	hasTime              bool
}

func parseWrittenDate(text string, zone *time.Location) (d writtenDate) {
	if len(text) > 60 {
		return d
	}
	if t, dateOnly, err := calendar.ParseTime(text, zone); err == nil {
		return writtenDate{t, t, !dateOnly}
	}
	text = strings.Join(strings.Fields(strings.TrimRight(text, " A*")), " ") // Primavera marks actual and constrained dates.
	var clock calendar.Time
	if match := timeSuffix().FindStringSubmatch(text); match != nil {
		hour, _ := strconv.Atoi(match[1])
		minute, _ := strconv.Atoi(match[2])
		second, _ := strconv.Atoi(match[3])
		if half := strings.ToLower(match[4]); half != "" {
			hour = hour%12 + map[string]int{"pm": 12}[half]
		}
		clock, d.hasTime, text = calendar.Time(hour*calendar.Hour+minute*calendar.Minute+second), true, text[:len(text)-len(match[0])]
	}
	first, rest, _ := strings.Cut(text, " ")
	weekday, err := calendar.ParseWeekday(strings.TrimRight(first, ",."))
	if err == nil {
		text = rest
	}
	d.dayFirst, d.monthFirst = parseDay(text)
	for _, day := range []*calendar.Time{&d.dayFirst, &d.monthFirst} {
		if err == nil && day.Weekday() != weekday {
			*day = 0
		}
		if *day != 0 {
			*day += clock
		}
	}
	return d
}

func parseDay(text string) (dayFirst, monthFirst calendar.Time) {
	parse := func(text string, layouts ...string) calendar.Time {
		for _, layout := range layouts {
			if t, err := time.Parse(layout, text); err == nil {
				return calendar.FromClock(t)
			}
		}
		return 0
	}
	if match := numericDate().FindStringSubmatch(text); match != nil {
		plain := strings.Join(match[1:], " ")
		if t := parse(plain, "2006 1 2"); t != 0 {
			return t, t
		}
		if dayFirst = parse(plain, "2 1 2006", "2 1 06"); !strings.Contains(text, ".") {
			monthFirst = parse(plain, "1 2 2006", "1 2 06")
		}
		return dayFirst, monthFirst
	}
	words := dateFillers.Replace(text)
	t := parse(strings.Join(strings.Fields(words), " "), "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 Jan 06", "2 January 06", "20060102")
	if serial, err := strconv.ParseFloat(text, 64); err == nil && serial >= 30000 && serial < 70000 {
		t = outline.SerialEpoch + calendar.Time(math.Round(serial*24*60))*calendar.Minute
	}
	return t, t
}
