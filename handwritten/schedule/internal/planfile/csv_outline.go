package planfile

import (
	"errors"
	"strings"
)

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
