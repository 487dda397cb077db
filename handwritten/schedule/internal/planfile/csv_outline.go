package planfile

import (
	"encoding/csv"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// levelsFromIndents adds a column of outline levels to a sheet that shows them by indenting names, as MS Project's do.
func (r *csvReader) levelsFromIndents(text string) {
	if !r.has(columnName) || len(r.rows) == 0 || slices.ContainsFunc([]column{columnLevel, columnParent, columnOutline, columnSettings}, r.has) {
		return
	}
	indents := r.indents(text)
	margin, step := indents[r.rows[0].line], 0
	for _, row := range r.rows {
		if depth := indents[row.line] - margin; step == 0 {
			step = depth
		} else if depth < 0 || depth%step != 0 {
			return
		}
	}
	// One space is a slip of the hand.
	if step < 2 {
		return
	}
	width := len(r.header.cells)
	r.at[columnLevel], r.header.cells = width, append(r.header.cells, "indentation")
	for i, row := range r.rows {
		if filled := row.filled(); len(filled) == 1 && (i+1 == len(r.rows) || indents[r.rows[i+1].line] <= indents[row.line]) {
			r.rows[i].cells = filled // It heads nothing, so it is a remark.
			continue
		}
		cells := make([]string, width, width+1)
		copy(cells, row.cells)
		r.rows[i].cells = append(cells, strconv.Itoa((indents[row.line]-margin)/step))
	}
	r.notes.add("indented names were taken for an outline")
}

// indents counts the spaces before the name on each line that has any, which reading the table trims.
func (r *csvReader) indents(text string) map[int]int {
	indents, at := map[int]int{}, r.at[columnName]
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = r.separator, -1, true, true
	for cells, err := reader.Read(); err == nil; cells, err = reader.Read() {
		if at >= len(cells) {
			continue
		}
		if name := strings.TrimLeft(cells[at], " \u00a0"); name != "" && name != cells[at] {
			line, _ := reader.FieldPos(0)
			indents[line] = utf8.RuneCountInString(strings.TrimSuffix(cells[at], name))
		}
	}
	return indents
}

// readOutline finds each row's summary from its Parent, its outline level or its outline number.
func (r *csvReader) readOutline() error {
	numbers := r.outlineNumbers()
	var levels outliner
	return r.eachRow(func(i int, row record) (column, error) {
		switch t, parent, level := &r.tasks[i], r.cell(row, columnParent), r.cell(row, columnLevel); {
		case parent != "":
			return columnParent, r.setParent(t, parent)
		case level != "":
			depth, err := r.number(level)
			levels.add(r.tasks[:i+1], depth)
			return columnLevel, err
		default:
			number := r.outlineNumber(row)
			if above, known := numbers[number[:max(strings.LastIndex(number, "."), 0)]]; known {
				r.tasks[above].summary, t.parent = true, r.tasks[above].id
			}
		}
		return 0, nil
	})()
}

// setParent takes a parent that is not in the file for the name of a phase.
func (r *csvReader) setParent(t *task, reference string) error {
	parent, err := r.find(reference)
	if _, unknown := errors.AsType[unknownTask](err); unknown {
		t.parent, r.phases[reference] = reference, true
		return nil
	}
	if err == nil {
		parent.summary, t.parent = true, parent.id
	}
	return err
}

func (r *csvReader) outlineNumber(row record) string {
	return strings.TrimSuffix(strings.TrimSuffix(r.cell(row, columnOutline), ".0"), ".")
}

// outlineNumbers returns nil if a number repeats: then the column names work packages, not rows.
func (r *csvReader) outlineNumbers() map[string]int {
	numbers := map[string]int{}
	for i, row := range r.rows {
		number := r.outlineNumber(row)
		if _, repeats := numbers[number]; repeats {
			r.notes.add("these columns were not used", strings.TrimSpace(r.header.cells[r.at[columnOutline]]))
			return nil
		}
		if number != "" {
			numbers[number] = i
		}
	}
	return numbers
}
