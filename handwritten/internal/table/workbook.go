package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// IsWorkbook reports whether the data is a zip archive, as an .xlsx file is.
func IsWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// ReadWorkbook reads one sheet of an .xlsx file. A formula gives its stored
// value, a date comes as 2027-03-01 or 2027-03-01 09:00:00 whatever its format,
// a number with all its digits, and indented text after two spaces a step.
func ReadWorkbook(data []byte, options Options) (*Table, error) {
	f, err := newFinder(&options)
	if err != nil {
		return nil, err
	}
	if err := checkArchive(data); err != nil {
		return nil, err
	}
	// With both limits the same, the library writes no temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close()
	if err := plainFormats(book, options.AsShown); err != nil {
		return nil, damaged(err)
	}
	sheets, err := sheetsToTry(book, options.Sheet)
	if err != nil {
		return nil, err
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, damaged(err)
	}
	r := &sheetReader{book: book, from1904: properties.Date1904 != nil && *properties.Date1904}
	var filled []string
	for _, sheet := range sheets {
		rows, err := r.rows(sheet, headerRows)
		if err != nil {
			return nil, err
		}
		if len(rows) > 0 {
			filled = append(filled, sheet)
		}
		// Of sheets that name as many fields, the first wins, however wide the others are.
		if f.offer(0, rows) {
			f.best.Sheet, f.score[1] = sheet, MaxColumns
		}
	}
	t := f.best
	if t == nil {
		return nil, errors.New("the workbook is empty")
	}
	t.OtherSheets = slices.DeleteFunc(filled, func(sheet string) bool { return sheet == t.Sheet })
	rows, err := r.rows(t.Sheet, options.rowsToRead())
	if err != nil {
		return nil, err
	}
	return t, t.fill(rows)
}

func damaged(err error) error {
	return fmt.Errorf("this is no .xlsx workbook, or a damaged one; save it again as .xlsx or CSV (%w)", err)
}

const maxSheets = 100

func sheetsToTry(book *excelize.File, wanted string) ([]string, error) {
	sheets := book.GetSheetList()
	switch at := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, wanted) }); {
	case len(sheets) == 0:
		return nil, damaged(errors.New("it has no sheets"))
	case wanted != "" && at >= 0:
		return sheets[at : at+1], nil
	case wanted != "":
		return nil, fmt.Errorf("the workbook has no sheet %.80q; it has %.80q", wanted, sheets[:min(len(sheets), 20)])
	case len(sheets) > maxSheets:
		return nil, fmt.Errorf("the workbook has more than the limit of %d sheets to search; name one, or save it on its own", maxSheets)
	}
	return slices.DeleteFunc(sheets, func(sheet string) bool {
		visible, err := book.GetSheetVisible(sheet)
		return err != nil || !visible
	}), nil
}

type sheetReader struct {
	book     *excelize.File
	from1904 bool
	// textBytes counts a shared string each time that a cell uses it.
	textBytes int
}

func (r *sheetReader) rows(sheet string, stopAt int) ([]Row, error) {
	rows, err := r.book.Rows(sheet)
	if err != nil {
		return nil, damaged(err)
	}
	defer rows.Close()
	c := collector{stopAt: stopAt}
	for line := 1; !c.isFull() && rows.Next(); line++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, damaged(err)
		}
		for i, cell := range cells {
			cells[i] = spell(cell, r.from1904)
			r.textBytes += len(cell) + 1
		}
		if r.textBytes > maxUnpackedBytes {
			return nil, errTooMuchText
		}
		if err := c.add(line, cells); err != nil {
			return nil, fmt.Errorf("sheet %q: %w", sheet, err)
		}
	}
	if err := rows.Error(); err != nil {
		return nil, damaged(err)
	}
	return c.rows, nil
}
