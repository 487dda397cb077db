package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ReadText reads cells that are divided by commas, semicolons, tabs or bars: whichever gives the best header.
func ReadText(text string, options Options) (*Table, error) {
	f, err := newFinder(&options)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	var commaFault error
	for _, separator := range ",;\t|" {
		// A fault here may come from the wrong separator, or from the cut.
		rows, err := Split(text[:min(len(text), 1<<18)], separator, headerRows)
		if f.offer(separator, rows); separator == ',' {
			commaFault = err
		}
	}
	t := f.best
	switch {
	case commaFault != nil && f.score[0] == 0 && f.score[1] < 2:
		return nil, commaFault
	case t == nil:
		return nil, errors.New("the sheet is empty")
	}
	rows, err := Split(text, t.Separator, options.rowsToRead())
	if err != nil {
		return nil, err
	}
	if err := t.fill(rows); err != nil {
		return nil, err
	}
	return t, t.checkWidths()
}

// checkWidths refuses a row that an unquoted separator has made longer than the header.
// Where no heading is known, the header is a guess, and [Table.Require] has the better message.
func (t *Table) checkWidths() error {
	for _, row := range t.Rows {
		if len(row.Cells) > t.Header.Width && len(t.columns) > 0 {
			return fmt.Errorf("line %d has %d cells, but the header has %d; put quotes around a cell that holds %q",
				row.Line, len(row.Cells), t.Header.Width, t.Separator)
		}
	}
	return nil
}

// Split returns the rows of a text that are not blank, with no search for a
// header: the first stopAt of them, or all if that is 0. With an error come the rows before it.
func Split(text string, separator rune, stopAt int) ([]Row, error) {
	rows, err := split(text, separator, stopAt, false)
	// A quote inside a cell, as in 5" pipe, is harmless. One that never closes would swallow rows.
	if errors.Is(err, csv.ErrBareQuote) {
		rows, err = split(text, separator, stopAt, true)
	}
	if fault, is := errors.AsType[*csv.ParseError](err); is {
		return rows, fmt.Errorf("line %d: a quoted cell is not closed properly; a quote inside one is written twice", fault.StartLine)
	}
	return rows, err
}

func split(text string, separator rune, stopAt int, lenient bool) ([]Row, error) {
	source := &meter{Reader: strings.NewReader(text), separator: []byte(string(separator))}
	reader := csv.NewReader(source)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.LazyQuotes = separator, -1, true, lenient
	// Otherwise the spaces stay, as they may show an outline.
	reader.TrimLeadingSpace = lenient && separator != '\t' && strings.Contains(text, string(separator)+` "`)
	c := collector{stopAt: stopAt}
	for !c.isFull() {
		offset := reader.InputOffset()
		source.count = 0
		cells, err := reader.Read()
		switch {
		case source.count > mostSeparators:
			return c.rows, tooWide(strings.Count(text[:offset], "\n") + 1)
		case errors.Is(err, io.EOF):
			return c.rows, nil
		case err != nil:
			return c.rows, err
		}
		line, _ := reader.FieldPos(0)
		if err := c.add(line, cells); err != nil {
			return c.rows, err
		}
	}
	return c.rows, nil
}

// mostSeparators bounds one row, those inside its quotes included.
const mostSeparators = 500_000

// meter ends the text inside a row that has too many cells, before the CSV reader has made room for them all.
type meter struct {
	io.Reader
	separator []byte
	count     int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.count > mostSeparators {
		return 0, io.EOF
	}
	n, err := m.Reader.Read(p)
	m.count += bytes.Count(p[:n], m.separator)
	return n, err
}
