package table

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// MaxCellLength is the most UTF-16 units that a workbook's cell holds.
const MaxCellLength = excelize.TotalCellChars

// Value is a cell to write. The zero value is an empty one.
type Value struct {
	text   string
	number *float64
	date   time.Time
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

// WriteWorkbook writes rows as an .xlsx file of one sheet, under a bold header that stays in view.
func WriteWorkbook(w io.Writer, sheet string, rows [][]Value) error {
	book := excelize.NewFile()
	defer book.Close()
	if err := book.SetSheetName(book.GetSheetName(0), sheet); err != nil {
		return err
	}
	bold, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	dated, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm")})
	if err != nil {
		return err
	}
	stream, err := book.NewStreamWriter(sheet)
	if err != nil {
		return err
	}
	if err := layOut(stream, rows); err != nil {
		return err
	}
	for line, row := range rows {
		cells := make([]any, len(row))
		for i, value := range row {
			switch {
			case value.number != nil:
				cells[i] = *value.number
			case !value.date.IsZero():
				cells[i] = excelize.Cell{StyleID: dated, Value: value.date}
			case len(value.text) > MaxCellLength && len(utf16.Encode([]rune(value.text))) > MaxCellLength:
				return fmt.Errorf("row %d, column %d is longer than the %d characters that a workbook's cell holds; write CSV instead", line+1, i+1, MaxCellLength)
			case line == 0:
				cells[i] = excelize.Cell{StyleID: bold, Value: value.text}
			case value.text != "":
				cells[i] = value.text
			}
		}
		if err := stream.SetRow("A"+strconv.Itoa(line+1), cells); err != nil {
			return err
		}
	}
	if err := stream.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// layOut fits the columns to their text, and freezes the header.
func layOut(stream *excelize.StreamWriter, rows [][]Value) error {
	var widths []int
	for _, row := range rows {
		for i, value := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(len(value.text), 48))
		}
	}
	for i, width := range widths {
		if err := stream.SetColWidth(i+1, i+1, float64(width+2)); err != nil {
			return err
		}
	}
	return stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}
