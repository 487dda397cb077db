package sheet

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/table"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// WriteCSV writes a scheduled plan as a sheet that imports back.
func WriteCSV(out io.Writer, o *outline.Outline) error {
	rows, err := writer{o}.rows(0)
	if err != nil {
		return err
	}
	return table.WriteCSV(out, rows)
}

// WriteWorkbook is [WriteCSV] for .xlsx.
func WriteWorkbook(out io.Writer, o *outline.Outline) error {
	rows, err := writer{o}.rows(table.MaxCellLength)
	if err != nil {
		return err
	}
	return table.WriteWorkbook(out, "Plan", rows)
}

type writer struct{ *outline.Outline }

// cell is a value under its heading.
type cell struct {
	heading string
	value   table.Value
}

// cells returns those of every export.
func (w writer) cells(r *outline.Row) [14]cell {
	return [...]cell{
		{"ID", table.Text(r.ID)}, {"Name", table.Text(r.Name)},
		{"Duration", w.duration(r)}, {"Start", w.time(r.Start, r.Dates.From)}, {"Finish", w.time(r.End, r.Dates.To)},
		{"Predecessors", w.links(r)}, {"Resources", demands(r)}, {"Parent", table.Text(r.Parent)}, {"Project", table.Text(r.Project)},
		{"Not before", w.moment(r.Release)}, {"Deadline", w.limit(r.Deadline)},
		{"Total float", number(r.TotalFloat)}, {"Free float", number(r.FreeFloat)}, {"Critical", table.Text(strconv.FormatBool(r.Critical))},
	}
}

// optionalCells returns those whose columns are left out when empty.
func (w writer) optionalCells(r *outline.Row) [13]cell {
	var percent, agreedStart, agreedFinish, agreedCost, optimistic, mostLikely, pessimistic table.Value
	if r.Summary && w.Clock != nil {
		percent = nonZero(outline.RoundAmount(r.Percent))
	} else if r.Timing.ActualStart != nil {
		percent = number(exportedPercent(r.Timing))
	}
	if b := r.Baseline; b != nil && w.Clock != nil {
		agreedStart, agreedFinish, agreedCost = w.date(b.Dates.From), w.date(b.Dates.To), nonZero(b.Cost)
	}
	if e := r.Estimate; e != nil {
		optimistic, mostLikely, pessimistic = w.lengthCell(e.Optimistic, r.Pace), w.lengthCell(e.MostLikely, r.Pace), w.lengthCell(e.Pessimistic, r.Pace)
	}
	return [...]cell{
		{"Due", w.limit(r.Due)}, {"% Complete", percent},
		{"Actual start", w.date(w.TimingDate(r.Timing.ActualStart, false))}, {"Actual finish", w.date(w.TimingDate(r.Timing.ActualEnd, true))},
		{"Baseline start", agreedStart}, {"Baseline finish", agreedFinish}, {"Baseline cost", agreedCost},
		{"Cost", nonZero(r.Cost)}, {"Priority", nonZero(r.Priority)},
		{"Optimistic", optimistic}, {"Most likely", mostLikely}, {"Pessimistic", pessimistic}, {"Notes", table.Text(r.Notes)},
	}
}

// rows continues settings that are longer than a cell in the next ones, unless that length is 0.
func (w writer) rows(cellLength int) ([][]table.Value, error) {
	restated, used := make([]*outline.Row, len(w.Rows)), map[string]bool{}
	for i, row := range w.Rows {
		restated[i] = w.Restated(row)
		w.WarnIf(row.Baseline != nil && w.Clock == nil, "the baseline is exported only with dates; pass start_date to keep it")
		for _, c := range w.optionalCells(restated[i]) {
			used[c.heading] = used[c.heading] || c.value != table.Value{}
		}
	}
	var scratch []cell
	cellsOf := func(row *outline.Row) []cell {
		always, optional := w.cells(row), w.optionalCells(row)
		scratch = append(append(scratch[:0], always[:]...), slices.DeleteFunc(optional[:], func(c cell) bool { return !used[c.heading] })...)
		return scratch
	}
	rows := make([][]table.Value, len(restated)+1)
	for _, c := range cellsOf(&outline.Row{Outcome: &outline.Outcome{}}) {
		rows[0] = append(rows[0], table.Text(c.heading))
	}
	rows[0] = append(rows[0], table.Text("Tenon settings"))
	for i, row := range restated {
		values := make([]table.Value, 0, len(rows[0]))
		for _, c := range cellsOf(row) {
			values = append(values, c.value)
		}
		text, err := json.Marshal(w.settings(row, i == 0))
		if err != nil {
			return nil, err
		}
		for cellLength > 0 && len(text) > cellLength {
			cut := cellLength
			for !utf8.RuneStart(text[cut]) {
				cut--
			}
			values, text = append(values, table.Text(string(text[:cut]))), text[cut:]
		}
		rows[i+1] = append(values, table.Text(strings.TrimPrefix(string(text), "{}")))
		for len(rows[0]) < len(rows[i+1]) {
			rows[0] = append(rows[0], table.Text("Tenon settings"))
		}
		restated[i] = nil // a long plan has no room for both
	}
	return rows, nil
}

func number(v float64) table.Value { return table.Number(outline.Rounded(v)) }

func nonZero(v float64) table.Value {
	if v == 0 {
		return table.Value{}
	}
	return number(v)
}

func (w writer) time(units float64, date calendar.Time) table.Value {
	if w.Clock == nil {
		return number(units)
	}
	return w.date(date)
}

func (w writer) date(date calendar.Time) table.Value {
	if date == 0 {
		return table.Value{}
	}
	return table.Date(date.Format(w.Clock.Zone), date.Clock())
}

// limit writes the end of a day as that day, since people would take its midnight for the day after.
func (w writer) limit(moment gen.Moment) table.Value {
	if date := w.DateOf(moment, true); date != 0 && date == date.Midnight() {
		return table.Day((date - calendar.Day).Clock())
	}
	return w.moment(moment)
}

func (w writer) moment(moment gen.Moment) table.Value {
	if units, _ := moment.(gen.MomentNumber); moment != nil {
		return w.time(float64(units), w.DateOf(moment, false))
	}
	return table.Value{}
}

func (w writer) duration(row *outline.Row) table.Value {
	switch {
	case !row.Summary:
		return w.lengthCell(row.Seconds, row.Pace)
	case w.Clock == nil:
		return number(row.End - row.Start)
	}
	return w.lengthCell(float64(row.Days.Work(row.Dates.From, row.Dates.To)), outline.Working)
}

func (w writer) lengthCell(seconds float64, pace outline.Pace) table.Value {
	text := w.length(seconds, pace)
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return table.Number(number)
	}
	return table.Text(text)
}

// length writes time units as a bare number where that is exact.
func (w writer) length(seconds float64, pace outline.Pace) string {
	units, prefix := seconds/w.UnitSeconds(pace), ""
	if pace.IsElapsed() {
		prefix = "e"
	}
	switch short, exact := outline.ShortDecimal(units); {
	case w.Clock == nil:
		return outline.Decimal(units)
	case exact && pace == outline.Working:
		return outline.Decimal(short)
	case pace == outline.ElapsedDays:
		return outline.Decimal(seconds/calendar.Day) + " edays"
	case int64(seconds)%calendar.Hour == 0:
		return fmt.Sprintf("%.0f %shours", seconds/calendar.Hour, prefix)
	case int64(seconds)%calendar.Minute == 0:
		return fmt.Sprintf("%.0f %smin", seconds/calendar.Minute, prefix)
	}
	return fmt.Sprintf("%.0f %ssec", seconds, prefix)
}

var plainID = outline.Pattern(`^[\pL\pN_]+(?:[-.:/][\pL\pN_]+)*$`)

func (w writer) links(row *outline.Row) table.Value {
	texts := make([]string, len(row.Links))
	for i, l := range row.Links {
		text := l.From
		if !plainID().MatchString(text) || isNothing(text) {
			text = strconv.Quote(text)
		}
		if texts[i] = text; l.Type == model.FS && l.Lag == 0 && l.MaxLag == nil {
			continue
		}
		if last := text[len(text)-1]; last < '0' || last > '9' {
			text += " "
		}
		if text += l.TypeName(); l.Lag > 0 {
			text += "+"
		}
		if l.Lag != 0 {
			text += w.length(l.Lag, l.Pace)
		}
		if l.MaxLag != nil {
			text += " max " + w.length(*l.MaxLag, l.Pace)
		}
		texts[i] = text
	}
	return table.Text(strings.Join(texts, ", "))
}

func demands(row *outline.Row) table.Value {
	names := row.ResourceNames()
	for i, name := range names {
		if strings.ContainsAny(name, ",;|\n\r\"[](){}") || amount().MatchString(name) || isNothing(name) || name != strings.TrimSpace(name) {
			names[i] = strconv.Quote(name)
		}
		if needed := row.Demands[name]; needed != 1 {
			names[i] += "[" + outline.Decimal(needed) + "]"
		}
	}
	return table.Text(strings.Join(names, ", "))
}

// settings is the last cell of an exported row: what has no column of its own. The first row has the plan's too.
type settings struct {
	Constraints *gen.Constraints        `json:"constraints,omitempty"`
	Resources   map[string]gen.Resource `json:"resources,omitempty"`
	Calendar    *gen.Calendar           `json:"calendar,omitempty"`
	Timing      *gen.Timing             `json:"timing,omitempty"`
	// Seconds is the duration of work that has begun, to tell whether that was edited.
	Seconds       *float64 `json:"seconds,omitempty"`
	Interruptible bool     `json:"interruptible,omitempty"`
	// LagCalendars is by predecessor.
	LagCalendars map[string]string `json:"lag_calendars,omitempty"`
}

func (w writer) settings(row *outline.Row, first bool) (s settings) {
	if first {
		own, c := w.Constraints, w.RestatedConstraints()
		c.Calendar, c.Calendars, c.HoursPerDay = own.Calendar, own.Calendars, own.HoursPerDay
		if s.Resources, s.Constraints = w.Resources, c; w.Clock != nil {
			c.HoursPerDay = new(w.DaySeconds / calendar.Hour)
		}
	}
	if s.Interruptible = row.Interruptible; w.Clock == nil {
		return s
	}
	if !row.Summary && row.Timing.ActualStart != nil {
		s.Seconds = &row.Seconds
	}
	s.Calendar, s.Timing, s.LagCalendars = row.Calendar, outline.StatedTiming(row.Timing), map[string]string{}
	for _, l := range row.Links {
		if l.Calendar != "" {
			s.LagCalendars[l.From] = l.Calendar
		}
	}
	return s
}
