package planfile

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sosodev/duration"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// pattern compiles at first use, to keep start-up short.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	quantityPattern  = pattern(`^([0-9][0-9.,' ]*(?:e[+-]?[0-9]+)?|[.,][0-9]+)\s*(\pL*)\.?[\s,]*`)
	clockPattern     = pattern(`^(\d+):([0-5]\d)(?::([0-5]\d))?$`)
	thousandsPattern = pattern(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// parseDecimal refuses what no plan means: infinities, and numbers past any count of seconds.
func parseDecimal(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !(math.Abs(number) < 1e13) {
		return 0, false
	}
	return number, true
}

// unit is a length of time in minutes, days or weeks and months of working days.
type unit struct {
	names                             string
	seconds, days, weeks, elapsedDays float64
}

var units = [...]unit{
	{names: "s sec secs second seconds", seconds: 1},
	{names: "m min mins minute minutes minuten minutos", seconds: calendar.Minute},
	{names: "h hr hrs hour hours std stunde stunden heure heures hora horas", seconds: calendar.Hour},
	{names: "d dy dys day days wd workday workdays workingday workingdays businessdays t tag tage tagen j jour jours día días dia dias", days: 1, elapsedDays: 1},
	{names: "w wk wks week weeks woche wochen sem semaine semaines semana semanas", weeks: 1, elapsedDays: 7},
	{names: "mo mon mons month months monat monate mois mes meses", weeks: 4, elapsedDays: 30},
}

var unitsByName = sync.OnceValue(func() map[string]unit {
	byName := map[string]unit{}
	for _, u := range units {
		for name := range strings.FieldsSeq(u.names) {
			byName[name] = u
		}
	}
	return byName
})

// findUnit takes an e before a name for "elapsed".
func findUnit(name string) (u unit, elapsed, known bool) {
	if u, known = unitsByName()[name]; !known {
		name, elapsed = strings.CutPrefix(name, "e")
		u, known = unitsByName()[name]
	}
	return u, elapsed, known
}

// Replacers build their tables at first use.
var (
	digitGroups = strings.NewReplacer(" ", "", "'", "")
	qualifiers  = strings.NewReplacer("elapsed ", "e", "calendar ", "e", "working ", "", "business ", "", "work ", "")
	fractions   = strings.NewReplacer(" ½", ".5", "½", ".5", " ¼", ".25", "¼", ".25", " ¾", ".75", "¾", ".75", "half a ", ".5 ", "half an ", ".5 ")
)

func isUnit(name string) bool {
	_, _, known := findUnit(name)
	return known
}

// length is a duration or a lag.
type length struct {
	seconds float64
	pace    pace
	// inDays is set if it was written in days or longer units.
	inDays bool
}

// number reads 2.5, 2,5 and 1,234.5. It refuses 1,234 where the mark may divide thousands.
func (r *csvReader) number(text string) (float64, error) {
	digits := digitGroups.Replace(text)
	mark := strings.LastIndexAny(digits, ".,")
	if mark >= 0 && thousandsPattern().MatchString(digits) && (digits[mark] == ',') != (r.separator == ';') {
		return 0, fmt.Errorf("%q could be a fraction or thousands; write it as %s or %s0", text, digits[:mark]+digits[mark+1:], digits)
	}
	if mark >= 0 {
		other := map[byte]string{'.': ",", ',': "."}[digits[mark]]
		digits = strings.ReplaceAll(digits[:mark], other, "") + "." + digits[mark+1:]
	}
	number, ok := parseDecimal(digits)
	if !ok {
		return 0, fmt.Errorf("%.40q is not a number", text)
	}
	return number, nil
}

// length reads 3, 2,5 days, 1d 4h, 3 edays, 1 day?, 1:30 and PT4H. A bare number is in the header's unit.
func (r *csvReader) length(text string) (l length, err error) {
	// A plan has few different lengths, and many rows.
	l, known := r.lengths[text]
	if !known {
		if l, err = r.parseLength(text); err == nil {
			r.lengths[text] = l
		}
	}
	return l, err
}

func (r *csvReader) parseLength(text string) (l length, err error) {
	rest := strings.ToLower(strings.Join(strings.Fields(strings.Trim(text, "?~ ")), " "))
	rest = fractions.Replace(qualifiers.Replace(rest))
	if match := clockPattern().FindStringSubmatch(rest); match != nil {
		rest = match[1] + "h" + match[2] + "m" + cmp.Or(match[3], "0") + "s"
	}
	if iso, err := duration.Parse(strings.ToUpper(rest)); err == nil && len(rest) > 2 && rest[0] == 'p' && iso.Years == 0 {
		days := (iso.Months*4+iso.Weeks)*r.weekDays + iso.Days
		return length{days*r.daySeconds + iso.Hours*calendar.Hour + iso.Minutes*calendar.Minute + iso.Seconds, working, days > 0}, nil
	}
	for first := true; first || rest != ""; first = false {
		match := quantityPattern().FindStringSubmatch(rest)
		if match != nil && match[2] == "" && !isUnit(r.unit) {
			return l, fmt.Errorf("%q has no unit, and the header's %q is none of minutes, hours, days, weeks and months", text, r.unit)
		}
		if match == nil || match[2] == "" && (!first || match[0] != rest) || !isUnit(cmp.Or(match[2], r.unit)) || isSpacedList(match[1]) {
			return l, fmt.Errorf("%.40q is not a length of time; write it as 3, 2.5 days, 4h or 2 weeks", text)
		}
		count, err := r.number(strings.TrimSpace(match[1]))
		if err != nil {
			return l, err
		}
		u, elapsed, _ := findUnit(cmp.Or(match[2], r.unit))
		if elapsed && u.seconds == 0 {
			l.pace = elapsedDays
		} else if elapsed {
			l.pace = cmp.Or(l.pace, elapsedHours)
		}
		if elapsed && r.constraints.StartDate != nil {
			l.seconds += count * (u.seconds + u.elapsedDays*calendar.Day)
		} else {
			l.seconds += count * (u.seconds + (u.days+u.weeks*r.weekDays)*r.daySeconds)
		}
		l.inDays, rest = l.inDays || u.seconds == 0, rest[len(match[0]):]
	}
	return l, nil
}

// isSpacedList tells "2 3" from the thousands in "2 300".
func isSpacedList(digits string) bool {
	return slices.ContainsFunc(strings.Fields(digits)[1:], func(group string) bool { return len(group) < 3 })
}
