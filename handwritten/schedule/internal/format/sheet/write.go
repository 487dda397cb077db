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

type column struct {
	heading string
	value   func(*outline.Row) table.Value
}

// columns returns those of every export, and those that are left out when empty.
func (w writer) columns() (always, optional []column) {
	text, none := table.Text, table.Value{}
	number := func(v float64) table.Value { return table.Number(outline.Rounded(v)) }
	unless := func(absent bool, value func() table.Value) table.Value {
		if absent {
			return none
		}
		return value()
	}
	estimate := func(point func(*outline.Estimate) float64) func(*outline.Row) table.Value {
		return func(r *outline.Row) table.Value {
			return unless(r.Estimate == nil, func() table.Value { return w.lengthCell(point(r.Estimate), r.Pace) })
		}
	}
	baseline := func(value func(*outline.Baseline) table.Value) func(*outline.Row) table.Value {
		return func(r *outline.Row) table.Value {
			return unless(r.Baseline == nil || w.Clock == nil, func() table.Value { return value(r.Baseline) })
		}
	}
	nonZero := func(v float64) table.Value { return unless(v == 0, func() table.Value { return number(v) }) }
	return []column{
			{"ID", func(r *outline.Row) table.Value { return text(r.ID) }},
			{"Name", func(r *outline.Row) table.Value { return text(r.Name) }},
			{"Duration", w.duration},
			{"Start", func(r *outline.Row) table.Value { return w.time(r.Start, r.Dates.From) }},
			{"Finish", func(r *outline.Row) table.Value { return w.time(r.End, r.Dates.To) }},
			{"Predecessors", w.links},
			{"Resources", demands},
			{"Parent", func(r *outline.Row) table.Value { return text(r.Parent) }},
			{"Project", func(r *outline.Row) table.Value { return text(r.Project) }},
			{"Not before", func(r *outline.Row) table.Value { return w.moment(r.Release) }},
			{"Deadline", func(r *outline.Row) table.Value { return w.limit(r.Deadline) }},
			{"Total float", func(r *outline.Row) table.Value { return number(r.TotalFloat) }},
			{"Free float", func(r *outline.Row) table.Value { return number(r.FreeFloat) }},
			{"Critical", func(r *outline.Row) table.Value { return text(strconv.FormatBool(r.Critical)) }},
		}, []column{
			{"Due", func(r *outline.Row) table.Value { return w.limit(r.Due) }},
			{"% Complete", func(r *outline.Row) table.Value {
				if r.Summary && w.Clock != nil {
					return nonZero(outline.RoundAmount(r.Percent))
				}
				return unless(r.Timing.ActualStart == nil, func() table.Value { return number(exportedPercent(r.Timing)) })
			}},
			{"Actual start", func(r *outline.Row) table.Value { return w.date(w.TimingDate(r.Timing.ActualStart, false)) }},
			{"Actual finish", func(r *outline.Row) table.Value { return w.date(w.TimingDate(r.Timing.ActualEnd, true)) }},
			{"Baseline start", baseline(func(b *outline.Baseline) table.Value { return w.time(b.Start, b.Dates.From) })},
			{"Baseline finish", baseline(func(b *outline.Baseline) table.Value { return w.time(b.End, b.Dates.To) })},
			{"Baseline cost", baseline(func(b *outline.Baseline) table.Value { return nonZero(b.Cost) })},
			{"Cost", func(r *outline.Row) table.Value { return nonZero(r.Cost) }},
			{"Priority", func(r *outline.Row) table.Value { return nonZero(r.Priority) }},
			{"Optimistic", estimate(func(e *outline.Estimate) float64 { return e.Optimistic })},
			{"Most likely", estimate(func(e *outline.Estimate) float64 { return e.MostLikely })},
			{"Pessimistic", estimate(func(e *outline.Estimate) float64 { return e.Pessimistic })},
			{"Notes", func(r *outline.Row) table.Value { return text(r.Notes) }},
		}
}

// rows continues settings that are longer than a cell in the next ones, unless that length is 0.
func (w writer) rows(cellLength int) ([][]table.Value, error) {
	restated := make([]*outline.Row, len(w.Rows))
	for i, row := range w.Rows {
		if restated[i] = w.Restated(row); row.Baseline != nil && w.Clock == nil {
			w.Warnings.Add("the baseline is exported only with dates; pass start_date to keep it")
		}
	}
	columns, optional := w.columns()
	for _, c := range optional {
		if slices.ContainsFunc(restated, func(r *outline.Row) bool { return c.value(r) != table.Value{} }) {
			columns = append(columns, c)
		}
	}
	rows := make([][]table.Value, len(restated)+1)
	for _, c := range columns {
		rows[0] = append(rows[0], table.Text(c.heading))
	}
	rows[0] = append(rows[0], table.Text("Tenon settings"))
	for i, row := range restated {
		cells := make([]table.Value, len(columns), len(columns)+1)
		for k, c := range columns {
			cells[k] = c.value(row)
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
			if cells, text = append(cells, table.Text(string(text[:cut]))), text[cut:]; len(cells) == len(rows[0]) {
				rows[0] = append(rows[0], table.Text("Tenon settings"))
			}
		}
		rows[i+1] = append(cells, table.Text(strings.TrimPrefix(string(text), "{}")))
		restated[i] = nil // a long plan has no room for both
	}
	return rows, nil
}

func (w writer) time(units float64, date calendar.Time) table.Value {
	if w.Clock == nil {
		return table.Number(outline.Rounded(units))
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
		return table.Number(outline.Rounded(row.End - row.Start))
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
		if texts[i] = text; l.Type == outline.FS && l.Lag == 0 && l.MaxLag == nil {
			continue
		}
		if last := text[len(text)-1]; last < '0' || last > '9' {
			text += " "
		}
		if text += l.Type.String(); l.Lag > 0 {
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
