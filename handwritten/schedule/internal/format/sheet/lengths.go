package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sosodev/duration"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/table"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

var (
	quantityPattern = outline.Pattern(`^([0-9][0-9.,' ]*(?:e[+-]?[0-9]+)?|[.,][0-9]+)\s*(\pL*)\.?[\s,]*`)
	lengthRange     = outline.Pattern(`^\d{1,3}(?:[.,]\d+)? ?(?:-|–|to|bis) ?(\d{1,3}(?:[.,]\d+)? ?\pL*)$`)
	clockPattern    = outline.Pattern(`^(\d+):([0-5]\d)(?::([0-5]\d))?$`)
)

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
	qualifiers = strings.NewReplacer("elapsed ", "e", "calendar ", "e", "working ", "", "business ", "", "work ", "")
	fractions  = strings.NewReplacer(" ½", ".5", "½", ".5", " ¼", ".25", "¼", ".25", " ¾", ".75", "¾", ".75", "half a ", ".5 ", "half an ", ".5 ")
)

func isUnit(name string) bool {
	_, _, known := findUnit(name)
	return known
}

// length is a duration or a lag.
type length struct {
	seconds float64
	pace    outline.Pace
	// inDays is set if it was written in days or longer units.
	inDays bool
}

// length reads 3, 2,5 days, 1d 4h, 3 edays, 1 day?, 1:30 and PT4H. A bare number is in the unit.
func (r *reader) length(text, unit string) (length, error) {
	// A plan has few different lengths, and many rows.
	l, known := r.lengths[[2]string{text, unit}]
	if known {
		return l, nil
	}
	if len(text) > 100 {
		return l, fmt.Errorf("%.40q is not a length of time", text)
	}
	rest := strings.ToLower(strings.Join(strings.Fields(strings.Trim(text, "?~ ")), " "))
	rest = fractions.Replace(qualifiers.Replace(rest))
	if match := clockPattern().FindStringSubmatch(rest); match != nil {
		rest = match[1] + "h" + match[2] + "m" + cmp.Or(match[3], "0") + "s"
	}
	if iso, err := duration.Parse(strings.ToUpper(rest)); err == nil && len(rest) > 2 && rest[0] == 'p' && iso.Years == 0 {
		days := (iso.Months*4+iso.Weeks)*r.weekDays + iso.Days
		return length{days*r.DaySeconds + iso.Hours*calendar.Hour + iso.Minutes*calendar.Minute + iso.Seconds, outline.Working, days > 0}, nil
	}
	for first := true; first || rest != ""; first = false {
		match := quantityPattern().FindStringSubmatch(rest)
		if match != nil && match[2] == "" && !isUnit(unit) {
			return l, fmt.Errorf("%q has no unit, and %.40q is none of minutes, hours, days, weeks and months", text, unit)
		}
		if match == nil || match[2] == "" && (!first || match[0] != rest) || !isUnit(cmp.Or(match[2], unit)) || isSpacedList(match[1]) {
			return l, fmt.Errorf("%.40q is not a length of time; write it as 3, 2.5 days, 4h or 2 weeks", text)
		}
		count, err := r.sheet.Number(strings.TrimSpace(match[1]))
		if err != nil {
			return l, err
		}
		u, elapsed, _ := findUnit(cmp.Or(match[2], unit))
		if elapsed && u.seconds == 0 {
			l.pace = outline.ElapsedDays
		} else if elapsed {
			l.pace = cmp.Or(l.pace, outline.ElapsedHours)
		}
		if elapsed && r.Constraints.StartDate != nil {
			l.seconds += count * (u.seconds + u.elapsedDays*calendar.Day)
		} else {
			l.seconds += count * (u.seconds + (u.days+u.weeks*r.weekDays)*r.DaySeconds)
		}
		// A tracker's seconds stand for days and hours.
		l.inDays, rest = l.inDays || u.seconds == 0 || u.seconds == 1 && r.tracked, rest[len(match[0]):]
	}
	r.lengths[[2]string{text, unit}] = l
	return l, nil
}

// isSpacedList tells "2 3" from the thousands in "2 300".
func isSpacedList(digits string) bool {
	return slices.ContainsFunc(strings.Fields(digits)[1:], func(group string) bool { return len(group) < 3 })
}

// isLength reports whether a cell looks like a duration.
func isLength(cell string) bool {
	match := quantityPattern().FindStringSubmatch(strings.ToLower(cell))
	return match != nil && len(match[0]) == len(cell) && (match[2] == "" || isUnit(match[2])) && strings.Count(cell, ".") < 2
}

// settleUnits finds that of each column's bare numbers: the heading's, else the duration's, else the plan's.
func (r *reader) settleUnits() {
	usual := string(r.Constraints.TimeUnitOrDefault())
	for _, field := range lengthFields {
		heading := r.sheet.Heading(field)
		unit := unitOf(heading)
		// Jira exports these in seconds, and Azure DevOps in hours.
		if folded := table.Fold(heading); folded == "originalestimate" || folded == "timeestimate" {
			unit = "hours"
			if r.tracked || !slices.ContainsFunc(r.tasks, func(t *task) bool {
				number, _ := r.sheet.Number(r.cell(t, field))
				return int64(number)%60 != 0
			}) {
				unit = "seconds"
			}
			r.Warn(fmt.Sprintf("bare numbers in %q were read as %s", heading, unit))
		}
		if r.units[field] = cmp.Or(unit, r.units[fieldDuration], usual); r.units[""] == "" && heading != "" && isUnit(unit) && unit != "seconds" {
			r.units[""] = unit
		}
	}
	r.units[""] = cmp.Or(r.units[""], usual)
}

// lengthAt takes a bare number to be in the row's own unit, if it has one. Of a range it takes the second number.
func (r *reader) lengthAt(t *task, field string) length {
	text, unit := r.cell(t, field), cmp.Or(qualifiers.Replace(strings.ToLower(r.cell(t, fieldUnit))), r.units[field])
	l, err := r.length(text, unit)
	if err != nil && lengthRange().MatchString(text) {
		l, err = r.length(lengthRange().FindStringSubmatch(text)[1], unit)
		r.Warn("of a range such as 2-3 days, the second was taken", t.ID)
	}
	r.blame(t, field, err)
	return l
}

func (r *reader) readDuration(t *task, field string) {
	if strings.EqualFold(r.cell(t, field), "milestone") {
		return
	}
	l := r.lengthAt(t, field)
	if t.Seconds, t.Pace, r.inDays = l.seconds, l.pace, r.inDays || l.inDays; t.Estimate != nil && r.cell(t, fieldMostLikely) == "" {
		t.Estimate.MostLikely = min(max(t.Seconds, t.Estimate.Optimistic), t.Estimate.Pessimistic)
	}
}

func (r *reader) readEstimate(t *task) {
	if r.cell(t, fieldOptimistic) == "" || r.cell(t, fieldPessimistic) == "" || t.Summary {
		return
	}
	var points [3]float64
	for i, field := range []string{fieldOptimistic, fieldMostLikely, fieldPessimistic} {
		if points[i] = points[0]; r.cell(t, field) != "" {
			points[i] = r.lengthAt(t, field).seconds
		}
		if i > 0 && points[i] < points[i-1] {
			r.blame(t, field, errors.New("the three estimates must be in order: optimistic, most likely, pessimistic"))
		}
	}
	t.Estimate = &outline.Estimate{Optimistic: points[0], MostLikely: points[1], Pessimistic: points[2]}
}

// inferDuration serves a row that has none.
func (r *reader) inferDuration(t *task, start, finish gen.Moment) error {
	from, hasFrom := start.(gen.MomentNumber)
	to, hasTo := finish.(gen.MomentNumber)
	switch {
	case t.Summary, t.inactive, isYes(r.cell(t, fieldMilestone)):
	case t.Dates.From != 0 && t.Dates.To >= t.Dates.From:
		t.Seconds, r.inDays = float64(r.Clock.Project.Work(t.Dates.From, t.Dates.To)), true
		if t.Seconds == 0 && t.Dates.To > t.Dates.From {
			t.Seconds, t.Pace = float64(t.Dates.To-t.Dates.From), outline.ElapsedDays
			r.Warn("tasks dated outside the working week ignore the calendar", t.ID)
		}
	case hasFrom && hasTo && to >= from:
		t.Seconds = float64(to-from) * r.UnitSeconds(outline.Working)
	case start != nil && finish != nil:
		return fmt.Errorf("task %q finishes before it starts", t.ID)
	case r.In.DefaultDuration != nil || r.tracked || r.has(fieldDue) && !r.has(fieldDuration):
		text := "1 day"
		switch given := r.In.DefaultDuration.(type) {
		case gen.SpanNumber:
			text = outline.Decimal(float64(given)) + " " + r.units[""]
		case gen.SpanString:
			text = string(given)
		}
		l, err := r.length(text, r.units[""])
		if err != nil {
			return fmt.Errorf("default_duration: %w", err)
		}
		t.Seconds, t.Pace, r.inDays = l.seconds, l.pace, r.inDays || l.inDays && (r.tracked || !r.has(fieldDuration))
		r.Warn(fmt.Sprintf("rows without a duration were given %.40s, which default_duration sets", text), t.ID)
	default:
		return fmt.Errorf("task %q has no duration; give it one, write 0 for a milestone, pass default_duration, or if it is a heading add an Outline level column", t.ID)
	}
	return nil
}
