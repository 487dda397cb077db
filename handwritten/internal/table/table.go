// Package table reads and writes sheets: CSV, TSV and .xlsx. A caller lists the
// [Field]s that it wants; [ReadText] or [ReadWorkbook] finds the header among
// the first rows and gives a [Table], whose cells are asked for by field.
// [WriteCSV] and [WriteWorkbook] write users' text so that it stays text.
package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// What a sheet may hold. Blank rows, and blank cells at a row's end, do not count.
const (
	MaxColumns = 4096
	MaxCells   = 4_000_000
)

// Options say what to look for in a sheet.
type Options struct {
	Fields []Field
	// Recognise, unless nil, gives the field of a heading that no field lists. Lower ranks win.
	Recognise func(heading string) (field string, rank int, known bool)
	// Columns is the user's own {field: heading}. It outranks the fields' headings; "" leaves a field out.
	Columns map[string]string
	// Sheet picks one of a workbook's. By default it is the visible one with the best header.
	Sheet string
	// AsShown gives a workbook's numbers as their formats show them, such as 1/2 or 3.50, for cells that are to be text.
	AsShown bool
	// MaxRows is the most rows under the header, or 0 for as many as [MaxCells] allows.
	MaxRows int
}

// Table is the rows of a sheet under its header.
type Table struct {
	// Separator is 0 in a workbook.
	Separator rune
	// Sheet is the workbook's sheet that was read, and OtherSheets are the visible ones with content that were not.
	Sheet       string
	OtherSheets []string
	Header      Row
	// Rows has no blank row and no repeat of the header.
	Rows []Row

	options *Options
	// columns has the indexes of each field that the sheet has.
	columns map[string][]int
}

// Row is a line of a file, or a row of a workbook, counted from 1. It may be shorter than the header.
type Row struct {
	Line int
	// Cells lacks the blank ones at the end, which Width counts too.
	Cells []string
	Width int
}

// At returns the cell of a column as it was written, or "" if the row has none.
func (r Row) At(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Filled returns the cells that are not blank.
func (r Row) Filled() []string { return slices.DeleteFunc(slices.Clone(r.Cells), isBlank) }

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// Has reports whether a column gives the field.
func (t *Table) Has(field string) bool { return len(t.columns[field]) > 0 }

// Column returns the index of the field's first column, or -1.
func (t *Table) Column(field string) int {
	if !t.Has(field) {
		return -1
	}
	return t.columns[field][0]
}

// Columns returns the indexes of all the field's columns.
func (t *Table) Columns(field string) []int { return t.columns[field] }

// Assign gives a field other columns, or none, where the cells show better than the headings what they hold.
func (t *Table) Assign(field string, columns ...int) { t.columns[field] = columns }

// IsMapped reports whether the user chose the field's column.
func (t *Table) IsMapped(field string) bool {
	_, mapped := t.options.Columns[field]
	return mapped
}

// Heading returns the field's heading as the sheet spells it.
func (t *Table) Heading(field string) string { return strings.TrimSpace(t.Header.At(t.Column(field))) }

// Cell returns a row's text for a field, trimmed, or "" if there is none.
func (t *Table) Cell(row Row, field string) string {
	return t.unguarded(strings.TrimSpace(row.At(t.Column(field))))
}

// Exact is [Table.Cell] with the spaces kept, for a file that [WriteCSV] or [WriteWorkbook] wrote.
func (t *Table) Exact(row Row, field string) string { return t.unguarded(row.At(t.Column(field))) }

// Cells returns the cells of a field that repeats, trimmed, but for the blank ones.
func (t *Table) Cells(row Row, field string) (cells []string) {
	for _, column := range t.columns[field] {
		if cell := strings.TrimSpace(row.At(column)); cell != "" {
			cells = append(cells, t.unguarded(cell))
		}
	}
	return cells
}

// unguarded drops the apostrophe that keeps a spreadsheet from taking text for a formula.
func (t *Table) unguarded(cell string) string {
	if rest, found := strings.CutPrefix(cell, "'"); found && t.Separator != 0 && needsGuard(rest) {
		return rest
	}
	return cell
}

// Unused returns the headings of the columns that hold something and give no field.
func (t *Table) Unused() (headings []string) {
	for _, column := range t.spareColumns() {
		headings = append(headings, cmp.Or(strings.TrimSpace(t.Header.At(column)), fmt.Sprintf("number %d", column+1)))
	}
	return headings
}

func (t *Table) spareColumns() (spare []int) {
	free := make([]bool, MaxColumns)
	for _, row := range t.Rows {
		for column, cell := range row.Cells {
			free[column] = free[column] || !isBlank(cell)
		}
	}
	for _, columns := range t.columns {
		for _, column := range columns {
			free[column] = false
		}
	}
	for column, is := range free {
		if is {
			spare = append(spare, column)
		}
	}
	return spare
}

// Fault puts the line and the field's heading before an error about a cell.
func (t *Table) Fault(row Row, field string, err error) error {
	if !t.Has(field) {
		return fmt.Errorf("line %d: %w", row.Line, err)
	}
	return fmt.Errorf("line %d, column %.80q: %w", row.Line, t.Heading(field), err)
}

// A Replacer builds its table at first use.
var digitGroups = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "", "−", "-")

// Number reads 2.5, 2,5, 1,234.5 and 1.234,5. It refuses 1,234 where the mark may divide thousands.
func (t *Table) Number(text string) (float64, error) {
	digits := digitGroups.Replace(text)
	if mark := strings.LastIndexAny(digits, ".,"); mark >= 0 {
		whole, fraction, isComma := digits[:mark], digits[mark+1:], digits[mark] == ','
		other := "."
		if !isComma {
			other = ","
		}
		lead := strings.TrimLeft(whole, "+-")
		switch mayGroup := len(fraction) == 3 && isDigits(fraction); {
		case mayGroup && strings.Contains(whole, digits[mark:mark+1]):
			digits = strings.ReplaceAll(digits, digits[mark:mark+1], "")
		case mayGroup && len(lead) <= 3 && isDigits(lead) && lead[0] != '0' && isComma != (t.Separator == ';'):
			return 0, fmt.Errorf("%q could be a fraction or thousands; write it as %s or %s0", text, whole+fraction, digits)
		default:
			digits = strings.ReplaceAll(whole, other, "") + "." + fraction
		}
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || !(math.Abs(number) < 1e13) {
		return 0, fmt.Errorf("%.40q is not a number", text)
	}
	return number, nil
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// collector keeps the rows that are not blank, within the limits.
type collector struct {
	rows []Row
	// stopAt is the number of rows at which to stop reading, or 0.
	stopAt int
	cells  int
}

func (c *collector) isFull() bool { return c.stopAt > 0 && len(c.rows) >= c.stopAt }

// add copies the cells.
func (c *collector) add(line int, cells []string) error {
	width := len(cells)
	for len(cells) > 0 && isBlank(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	switch c.cells += len(cells); {
	case len(cells) > MaxColumns:
		return tooWide(line)
	case c.cells > MaxCells:
		return fmt.Errorf("the sheet has more than the limit of %d cells; remove the columns that are not needed, or split it", MaxCells)
	case len(cells) > 0:
		c.rows = append(c.rows, Row{line, slices.Clone(cells), width})
	}
	return nil
}

func tooWide(line int) error {
	return fmt.Errorf("line %d has more than the limit of %d columns", line, MaxColumns)
}

// rowsToRead leaves room for the titles and repeated headers, so that a sheet which is too long is not read to its end.
func (o *Options) rowsToRead() int {
	if o.MaxRows == 0 {
		return 0
	}
	return 2*o.MaxRows + headerRows + 1
}

// fill takes the rows under the header.
func (t *Table) fill(rows []Row) error {
	isCut := len(rows) == t.options.rowsToRead()
	t.Rows = slices.DeleteFunc(rows, func(row Row) bool {
		return row.Line <= t.Header.Line || slices.Equal(row.Cells, t.Header.Cells) || isRule(row.Cells)
	})
	if most := t.options.MaxRows; most > 0 && (len(t.Rows) > most || isCut) {
		return fmt.Errorf("the sheet has more than the limit of %d rows; split it", most)
	}
	return t.checkMapping()
}

// isRule reports whether a row only underlines the header, as in Markdown.
func isRule(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, "-: ") != "" }) &&
		slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "---") })
}
