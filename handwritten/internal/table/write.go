package table

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Value is a cell to write. The zero value is an empty one.
type Value struct {
	text   string
	number *float64
	date   time.Time
	// wholeDay is set for a date that has no time of day.
	wholeDay bool
}

// Text is a cell that no spreadsheet takes for a formula.
func Text(text string) Value { return Value{text: text} }

// Texts is a row of [Text] cells.
func Texts(texts ...string) []Value {
	values := make([]Value, len(texts))
	for i, text := range texts {
		values[i] = Text(text)
	}
	return values
}

// Number is a cell that a spreadsheet can add up.
func Number(number float64) Value {
	return Value{text: strconv.FormatFloat(number, 'f', -1, 64), number: &number}
}

// Date is a cell that has the text in CSV, and in a workbook is a date with the time's wall clock.
func Date(text string, date time.Time) Value { return Value{text: text, date: date} }

// Day is a [Date] that shows no time of day.
func Day(date time.Time) Value {
	return Value{text: date.Format(time.DateOnly), date: date, wholeDay: true}
}

// needsGuard reports whether a spreadsheet would run the text as a formula, or reading would change its start.
func needsGuard(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "'"))
	return strings.ContainsRune("=+-@＝＋－＠", first) || unicode.IsSpace(first)
}

// WriteCSV writes rows, the header first. Text that starts as a formula does gets an
// apostrophe, which [Table.Cell] drops. Text with any of the usual separators is quoted.
func WriteCSV(w io.Writer, rows [][]Value) error {
	out := bufio.NewWriter(w)
	var line []byte
	for _, row := range rows {
		line = line[:0]
		for i, value := range row {
			text := value.text
			if i > 0 {
				line = append(line, ',')
			}
			if value.number == nil && needsGuard(text) {
				text = "'" + text
			}
			// encoding/csv would quote for its own separator only.
			if strings.ContainsAny(text, ",;\t|\"\r\n") {
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			line = append(line, text...)
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
