package planfile

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
)

// writer makes one file.
type writer struct {
	*planview.Plan
	now   time.Time
	notes notes
}

// Write returns a plan as ics, csv, mspdi or mermaid, and warnings of what that
// format cannot say. Where the format needs dates, a plan without any is given
// them, from the Monday after now.
func Write(plan *planview.Plan, format string, now time.Time) (content string, warnings []string, err error) {
	w := &writer{Plan: plan, now: now}
	if plan.Clock == nil && (format == "ics" || format == "mspdi") {
		today := calendar.FromClock(now).Midnight()
		monday := today + calendar.Time((7-today.Weekday())%7+1)*calendar.Day
		if err := plan.SetStart(monday.Date()); err != nil {
			return "", nil, err
		}
		w.notes.add("the plan has no dates, so it was laid on Monday to Friday from " + monday.Date() + "; pass start_date to choose another day")
	}
	switch format {
	case "ics":
		content = w.ics()
	case "mermaid":
		content, err = w.mermaid()
	case "csv":
		content, err = w.csv()
	case "mspdi":
		content, err = w.mspdi()
	default:
		err = fmt.Errorf("there is no format %q", format)
	}
	return content, w.notes.list(), err
}

// noteChoices warns of what an import of the file would no longer be free to choose.
func (w *writer) noteChoices(row *planview.Row) {
	a := row.Activity
	if len(a.Modes) > 1 || len(a.AnyOf) > 1 || len(a.Methods) > 1 {
		w.notes.add("only the chosen mode, method or resource is exported", row.ID)
	}
	if len(a.Requires)+len(a.Effects) > 0 || a.Estimate != nil {
		w.notes.add("fluents and estimates are not exported, though the order that fluents set is", row.ID)
	}
}

// paceOf returns how time passes on a row's or a lag's calendar, which is nil in a plan without dates.
func (w *writer) paceOf(days *calendar.Calendar) pace {
	switch {
	case days == nil || !days.IsContinuous():
		return working
	case w.Clock.CountsRealHours(days):
		return elapsedHours
	}
	return elapsedDays
}

// oneLine replaces line breaks and other control characters with spaces.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text)
}
