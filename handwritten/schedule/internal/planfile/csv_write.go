package planfile

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"math"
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
		settings, err := json.Marshal(w.csvSettings(row, i == 0))
		if err != nil {
			return "", err
		}
		start, finish := decimal(row.Start), decimal(row.End)
		if w.Clock != nil {
			start, finish = row.Dates.From.Format(w.Clock.Zone), row.Dates.To.Format(w.Clock.Zone)
		}
		var predecessors, release, deadline, resources string
		if !row.IsSummary {
			var driven bool
			if predecessors, driven = w.csvLinks(row); !driven {
				release = start
			}
			deadline, resources = w.csvDeadline(row), csvDemands(row)
		}
		records = append(records, []string{
			guarded(row.ID), guarded(row.Name), w.csvDuration(row), start, finish, guarded(predecessors), guarded(resources),
			guarded(*cmp.Or(row.Parent, new(""))), guarded(*cmp.Or(row.Project, new(""))), release, deadline,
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
	return w.csvLength(w.Clock.Length(row.Calendar.Work(row.Dates.From, row.Dates.To), row.IsElapsed()), row.IsElapsed())
}

// csvLength writes time units as a bare number where that is exact.
func (w *writer) csvLength(units float64, elapsed bool) string {
	short, exact := shortDecimal(units)
	switch {
	case w.Clock == nil:
		return decimal(units)
	case exact && elapsed:
		return decimal(short) + " e" + string(w.Options.TimeUnitOrDefault()) + "s"
	case exact:
		return decimal(short)
	}
	count, name := w.Seconds(units, elapsed), "sec"
	if count%calendar.Minute == 0 {
		count, name = count/calendar.Minute, "min"
	}
	if elapsed {
		name = "e" + name
	}
	return strconv.FormatInt(count, 10) + " " + name
}

// csvLinks also reports whether the links alone give the row its start.
func (w *writer) csvLinks(row *planview.Row) (cell string, driven bool) {
	if w.Clock == nil {
		driven = row.Start == 0
	} else {
		driven = w.startsWithPlan(row) || row.IsBegun() || row.Dates.From < w.Clock.Start
	}
	var links []string
	for _, l := range row.Links {
		if w.Clock != nil {
			driven = driven || drives(row, l, l.LagSeconds, l.Calendar) && row.Timing().SpansLinks == nil
		} else if gap := row.Gap(l); math.Abs(gap-l.Lag) < 1e-9 {
			driven = true
		} else if gap < l.Lag || l.MaxLag != nil && gap > *l.MaxLag+1e-9 {
			w.notes.add("links that the recorded progress broke are left out", l.From.ID+" to "+row.ID)
			continue
		}
		links = append(links, w.csvLink(l))
	}
	return strings.Join(links, ", "), driven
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
		text += w.csvLength(l.Lag, l.Elapsed)
	}
	if l.MaxLag != nil {
		text += " max " + w.csvLength(*l.MaxLag, l.Elapsed)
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

// csvDeadline leaves out one that is missed, with which the file could not be scheduled.
func (w *writer) csvDeadline(row *planview.Row) string {
	number, isNumber := row.Activity.Deadline.(gen.MomentNumber)
	switch {
	case row.Activity.Deadline == nil:
		return ""
	case w.Clock == nil && isNumber && float64(number) >= row.End:
		return decimal(float64(number))
	case w.Clock != nil && w.deadline(row) >= row.Dates.To:
		return w.deadline(row).Format(w.Clock.Zone)
	}
	w.notes.add("deadlines that are missed, or are not dates or numbers, are left out", row.ID)
	return ""
}

func (w *writer) csvSettings(row *planview.Row, first bool) (s csvSettings) {
	if first {
		o := w.Options
		s.Resources, s.Constraints = w.Resources, &gen.Constraints{
			LevelResources: o.LevelResources, StartDate: o.StartDate, TimeZone: o.TimeZone, TimeUnit: o.TimeUnit,
			Calendar: o.Calendar, Calendars: o.Calendars, HoursPerDay: o.HoursPerDay, Rules: o.Rules, Projects: o.Projects,
		}
		if o.Deadline != nil {
			w.notes.add("the deadline of the whole plan is not exported")
		}
		if w.Clock != nil {
			s.Constraints.HoursPerDay = new(float64(w.Clock.Day) / calendar.Hour)
		}
	}
	if w.Clock == nil || row.IsSummary {
		return s
	}
	timing := row.Timing()
	timing.DelayMinutes, timing.AsLateAsPossible = nil, nil // "Not before" holds the date that they gave.
	if row.Status != nil {
		timing = gen.Timing{ActualStart: dateText(row.Dates.From), IgnoreResourceCalendars: timing.IgnoreResourceCalendars}
		if row.IsDone() {
			timing.ActualEnd = dateText(row.Dates.To)
		}
	}
	if s.Calendar = row.Activity.Calendar; timing != (gen.Timing{}) {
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
