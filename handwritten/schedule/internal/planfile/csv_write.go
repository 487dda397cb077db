package planfile

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
)

// needsGuard reports whether a spreadsheet would run the text as a formula, or an import would change its start.
func needsGuard(text string) bool {
	rest := strings.TrimLeft(text, "'")
	return strings.IndexFunc(rest, func(r rune) bool { return strings.ContainsRune("=+-@＝＋－＠", r) || unicode.IsSpace(r) }) == 0
}

func guarded(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

func (w *writer) csv() (string, error) {
	var out strings.Builder
	file := csv.NewWriter(&out)
	records := [][]string{{
		"ID", "Name", "Duration", "Start", "Finish", "Predecessors", "Resources", "Parent", "Project",
		"Not before", "Deadline", "Total float", "Free float", "Critical", "Tenon settings",
	}}
	for i := range w.Rows {
		row := &w.Rows[i]
		w.noteChoices(row)
		limits := w.limitsOf(row)
		settings, err := json.Marshal(w.csvSettings(row, limits.timing, i == 0))
		if err != nil {
			return "", err
		}
		start, finish := decimal(row.Start), decimal(row.End)
		if w.Clock != nil {
			start, finish = row.Dates.From.Format(w.Clock.Zone), row.Dates.To.Format(w.Clock.Zone)
		}
		records = append(records, []string{
			guarded(row.ID), guarded(row.Name), w.csvDuration(row), start, finish, guarded(w.csvLinks(row)), guarded(csvDemands(row)),
			guarded(*cmp.Or(row.Parent, new(""))), guarded(*cmp.Or(row.Project, new(""))), limits.release, limits.deadline,
			decimal(row.TotalFloat), decimal(row.FreeFloat), strconv.FormatBool(row.Critical), strings.TrimPrefix(string(settings), "{}"),
		})
	}
	err := file.WriteAll(records)
	return out.String(), err
}

func (w *writer) csvDuration(row *planview.Row) string {
	if w.Clock == nil {
		return decimal(row.Duration)
	}
	return w.csvLength(w.Clock.Length(row.Calendar.Work(row.Dates.From, row.Dates.To), row.IsElapsed()), w.paceOf(row.Calendar))
}

// csvLength writes time units as a bare number where that is exact.
func (w *writer) csvLength(units float64, pace pace) string {
	if w.Clock == nil {
		return decimal(units)
	}
	if short, exact := shortDecimal(units); exact && pace == working {
		return decimal(short)
	}
	seconds, prefix := w.Seconds(units, pace.isElapsed()), ""
	if pace.isElapsed() {
		prefix = "e"
	}
	switch {
	case pace == elapsedDays:
		return decimal(float64(seconds)/calendar.Day) + " edays"
	case seconds%calendar.Hour == 0:
		return fmt.Sprintf("%d %shours", seconds/calendar.Hour, prefix)
	case seconds%calendar.Minute == 0:
		return fmt.Sprintf("%d %smin", seconds/calendar.Minute, prefix)
	}
	return fmt.Sprintf("%d %ssec", seconds, prefix)
}

func (w *writer) csvLinks(row *planview.Row) string {
	var links []string
	for _, l := range w.keptLinks(row) {
		links = append(links, w.csvLink(l))
	}
	return strings.Join(links, ", ")
}

var plainID = pattern(`^[\pL\pN_]+(?:[-.:/][\pL\pN_]+)*$`)

func (w *writer) csvLink(l planview.Link) string {
	text := l.From.ID
	if !plainID().MatchString(text) || isNothing(text) {
		text = strconv.Quote(text)
	}
	if l.Type == model.FS && l.Lag == 0 && l.MaxLag == nil {
		return text
	}
	if last := text[len(text)-1]; last < '0' || last > '9' {
		text += " "
	}
	if text += linkNames[l.Type]; l.Lag > 0 {
		text += "+"
	}
	if l.Lag != 0 {
		text += w.csvLength(l.Lag, w.paceOf(l.Calendar))
	}
	if l.MaxLag != nil {
		text += " max " + w.csvLength(*l.MaxLag, w.paceOf(l.Calendar))
	}
	return text
}

func csvDemands(row *planview.Row) string {
	names := row.ResourceNames()
	for i, name := range names {
		if strings.ContainsAny(name, ",;|\n\r\"[]") || amountPattern().MatchString(name) || isNothing(name) || name != strings.TrimSpace(name) {
			names[i] = strconv.Quote(name)
		}
		if amount := row.Resources[name]; amount != 1 {
			names[i] += "[" + decimal(amount) + "]"
		}
	}
	return strings.Join(names, ", ")
}

func (w *writer) csvSettings(row *planview.Row, timing gen.Timing, first bool) (s csvSettings) {
	if first {
		o, c := w.Options, w.constraints()
		c.StartDate, c.Calendar, c.Calendars, c.HoursPerDay = o.StartDate, o.Calendar, o.Calendars, o.HoursPerDay
		if s.Resources, s.Constraints = w.Resources, c; w.Clock != nil {
			c.HoursPerDay = new(float64(w.Clock.Day) / calendar.Hour)
		}
	}
	if w.Clock == nil && row.Status != nil {
		w.notes.add("progress is exported only with dates; pass start_date to keep it")
	}
	if w.Clock == nil || row.IsSummary {
		return s
	}
	if s.Calendar = row.Activity.Calendar; !reflect.ValueOf(timing).IsZero() {
		s.Timing = &timing
	}
	for _, l := range slices.DeleteFunc(slices.Clone(row.Links), func(l planview.Link) bool { return l.CalendarName == "" }) {
		if s.LagCalendars == nil {
			s.LagCalendars = map[string]string{}
		}
		s.LagCalendars[l.From.ID] = l.CalendarName
	}
	return s
}
