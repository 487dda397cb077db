package sheet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

var (
	numericDate = outline.Pattern(`^(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})\.?$`)
	unixTime    = outline.Pattern(`^1\d{9}(\d{3})?$`)
	timeSuffix  = outline.Pattern(`(?i)[ ,T]+(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?$`)
	dateFillers = strings.NewReplacer("-", " ", "/", " ", ",", " ", ".", " ", "1st", "1", "2nd", "2", "3rd", "3", "th ", " ", "th,", " ", "Sept ", "Sep ")
)

// monthNames are German, French and Spanish, where they differ from English.
var monthNames = [...]string{
	"januar janvier janv enero ene", "februar février févr febrero", "märz mär mrz mars marzo", "avril avr abril abr", "mai mayo", "juni juin junio",
	"juli juillet juil julio", "août agosto ago", "septembre septiembre", "oktober okt octobre octubre", "novembre noviembre", "dezember dez décembre déc diciembre dic",
}

// settleDates finds whether the day or the month comes first, and when the plan starts.
func (r *reader) settleDates() {
	order := codec.Or(r.In.DateOrder, "")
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
		r.OK(ambiguous)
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
	if c.StartDate != nil && r.OK(r.StartClock()) {
		r.DaySeconds, r.weekDays = float64(r.Clock.Day), r.Clock.WeekDays()
	}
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
	if t == 0 && r.Clock != nil && r.In.StartDate != nil {
		firstOfMonth := r.Clock.Start.Midnight() - calendar.Time(r.Clock.Start.Clock().Day()-1)*calendar.Day
		t = dayAfter(text, firstOfMonth)
		r.WarnIf(t != 0, "dates without a year were put in the twelve months that begin with that of start_date")
	}
	return t, d.hasTime && (t != t.Midnight() || r.exported)
}

// dayAfter returns the first day from then on that a text such as 1-Mar names, or 0.
func dayAfter(text string, from calendar.Time) calendar.Time {
	for year := from.Clock().Year(); year <= from.Clock().Year()+1 && len(text) < 20 && strings.ContainsFunc(text, unicode.IsLetter); year++ {
		if day, _ := parseDay(text + " " + strconv.Itoa(year)); day >= from {
			return day
		}
	}
	return 0
}

const undecided = "dates and resources that are still to be decided were left out, on lines"

func isUndecided(text string) bool {
	return slices.Contains([]string{"tbd", "tbc", "tba", "?", "??", "???", "unassigned"}, strings.ToLower(text))
}

// moment is a cell that has a date, or a number of time units, for which date is 0.
type moment struct {
	gen.Moment
	date calendar.Time
}

func (r *reader) moment(t *task, field string) (none moment) {
	text := r.cell(t, field)
	date, hasTime := r.date(text)
	switch {
	case text == "":
	case isUndecided(text):
		r.Warn(undecided, strconv.Itoa(t.cells.Line))
	case date != 0 && r.Clock == nil && field == fieldDeadline:
		r.blame(t, field, fmt.Errorf("%q is a date, but the plan has no start; add a Start column or pass start_date", text))
	case date != 0 && r.Clock == nil:
		r.Warn("the plan has no start, so dates were not used; pass start_date to use those of", r.sheet.Heading(field))
	case date != 0:
		if !hasTime && slices.Contains([]string{fieldFinish, fieldDeadline, fieldDue, fieldActualFinish, fieldBaselineFinish}, field) {
			date += calendar.Day
		}
		return moment{gen.MomentString(date.String()), date}
	case dayAfter(text, outline.SerialEpoch) != 0:
		r.blame(t, field, fmt.Errorf("%q has no year; write it as 2026-03-02, or pass start_date", text))
	default:
		if number, err := r.sheet.Number(text); err == nil && number < 1e8 {
			r.inDays = true // The unit must stay as it is.
			return moment{Moment: gen.MomentNumber(number)}
		}
		r.blame(t, field, fmt.Errorf("%.40q is not a date, or has its day and month in another order than the others; write it as 2026-03-02, or pass %s to do without the column",
			text, r.sheet.Mapping(map[string]string{field: ""})))
	}
	return none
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
	// Trackers export the seconds or milliseconds since 1970.
	if count, err := strconv.ParseInt(text[:min(len(text), 10)], 10, 64); err == nil && unixTime().MatchString(text) {
		t := calendar.FromClock(time.Unix(count, 0).In(cmp.Or(zone, time.UTC))).Midnight()
		return writtenDate{t, t, false}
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
	d.hasTime = d.hasTime || d.dayFirst != d.dayFirst.Midnight() // a serial number's fraction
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
	words := slices.DeleteFunc(strings.Fields(dateFillers.Replace(text)), func(word string) bool { return word == "de" })
	if len(words) == 3 {
		padded := " " + strings.ToLower(words[1]) + " "
		if month := slices.IndexFunc(monthNames[:], func(names string) bool { return strings.Contains(" "+names+" ", padded) }); month >= 0 {
			words[1] = time.Month(month + 1).String()
		}
	}
	t := parse(strings.Join(words, " "), "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 Jan 06", "2 January 06", "20060102")
	if serial, err := strconv.ParseFloat(text, 64); err == nil && serial >= 30000 && serial < 70000 {
		t = outline.SerialEpoch + calendar.Time(math.Round(serial*24*60))*calendar.Minute
	}
	return t, t
}
