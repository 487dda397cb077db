package sheet

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// indentLevels gives each line its outline level, if the sheet shows them by indenting names, as MS Project's do.
func (r *reader) indentLevels() map[int]int {
	s := r.sheet
	if !s.Has(fieldName) || r.has(fieldLevel, fieldParent, fieldWBS, fieldSettings) {
		return nil
	}
	levels, margin, step := map[int]int{}, -1, 0
	for _, row := range s.Rows {
		name := row.At(s.Column(fieldName))
		depth := utf8.RuneCountInString(name) - utf8.RuneCountInString(strings.TrimLeft(name, " \u00a0"))
		if margin < 0 {
			margin = depth
		}
		if strings.TrimSpace(name) == "" || depth == margin {
			continue
		}
		if step == 0 {
			step = depth - margin
		}
		// One space is a slip of the hand.
		if step < 2 || depth < margin || (depth-margin)%step != 0 {
			return nil
		}
		levels[row.Line] = (depth - margin) / step
	}
	if step == 0 || r.outlastsItsHeading(levels) {
		return nil
	}
	return levels
}

// outlastsItsHeading reports whether an indented row is longer than the row above its indent, which is then no summary.
func (r *reader) outlastsItsHeading(levels map[int]int) bool {
	heading := 0.0
	for _, row := range r.sheet.Rows {
		switch own, _ := r.sheet.Number(r.sheet.Cell(row, fieldDuration)); {
		case levels[row.Line] == 0:
			heading = own
		case heading > 0 && own > heading:
			r.Warn("indented names were not taken for an outline, as some rows last longer than the row that would be their summary")
			return true
		}
	}
	return false
}

// isParent reports whether a row names that text as its parent.
func (r *reader) isParent(text string) bool {
	if r.parents == nil {
		r.parents = map[string]bool{}
		for _, row := range r.sheet.Rows {
			r.parents[foldName(r.sheet.Cell(row, fieldParent))] = true
		}
	}
	return r.parents[foldName(text)]
}

// readOutline finds each row's summary from its parent, its outline level, its outline number or its phase.
func (r *reader) readOutline() {
	numbers, indents := r.outlineNumbers(), r.indentLevels()
	r.WarnIf(indents != nil, "indented names were taken for an outline")
	r.fillPhases()
	var levels outline.Levels
	latest, phases := map[string]*task{}, map[string]*task{}
	for t := range r.each {
		above, namesOne := r.namedParent(t, latest)
		latest[foldName(t.Name)] = t
		number, level := outlineNumber(r.cell(t, fieldWBS)), r.cell(t, fieldLevel)
		if level != "" && !namesOne {
			depth, err := r.sheet.Number(level)
			r.blame(t, fieldLevel, err)
			levels.Add(t.Row, depth)
			continue
		}
		if above = cmp.Or(above, numbers[number[:max(strings.LastIndex(number, "."), 0)]]); above != nil {
			above.Summary, t.Parent = true, above.ID
		} else if indents != nil {
			levels.Add(t.Row, float64(indents[t.cells.Line]))
		}
		if t.Parent == "" && t.phase != "" {
			t.Parent = r.phase(phases, t.phase).ID
		}
	}
}

// namedParent takes one that has no row for a phase. Of several that have the name, it takes the latest, as Asana means it.
func (r *reader) namedParent(t *task, latest map[string]*task) (_ *task, namesOne bool) {
	references := r.sheet.Cells(t.cells, fieldParent)
	if r.exported && len(references) > 0 {
		references = []string{r.label(t, fieldParent)}
	} else {
		references = slices.DeleteFunc(references, isNothing)
	}
	for _, reference := range references {
		parent, err := r.find(reference)
		if errors.As(err, new(unknownTask)) {
			t.phase = cmp.Or(t.phase, reference)
		} else if parent = cmp.Or(parent, latest[foldName(reference)]); parent != nil {
			return parent, true
		} else {
			r.blame(t, fieldParent, err)
		}
	}
	return nil, len(references) > 0
}

// fillPhases reads each row's phase. Where no phase is named twice, a name covers the empty cells under it, as a merged cell does.
func (r *reader) fillPhases() {
	named, merged := map[string]bool{}, !r.tracked && !r.has(fieldParent, fieldLevel, fieldWBS)
	for _, t := range r.tasks {
		if t.phase = r.cell(t, fieldPhase); t.phase != "" {
			merged, named[t.phase] = merged && !named[t.phase], true
		}
	}
	for i := 1; merged && i < len(r.tasks); i++ {
		if t, above := r.tasks[i], r.tasks[i-1]; above.phase != "" && r.sheet.Cell(t.cells, fieldPhase) == "" {
			t.phase = above.phase
			r.Warn("rows without a phase were put in the one above them", t.ID)
		}
	}
}

// phase returns the summary of a name that has no row of its own.
func (r *reader) phase(phases map[string]*task, name string) *task {
	if phases[name] == nil {
		t := &task{Row: &outline.Row{ID: outline.UniqueName(r.byID, name, "phase"), Name: name, Summary: true}}
		phases[name], r.byID[t.ID], r.Rows = t, t, append(r.Rows, t.Row)
	}
	return phases[name]
}

func outlineNumber(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, ".0"), ".")
}

// outlineNumbers returns nil if a number repeats: then the column names work packages, not rows.
func (r *reader) outlineNumbers() map[string]*task {
	numbers := map[string]*task{}
	for _, t := range r.tasks {
		number := outlineNumber(r.cell(t, fieldWBS))
		if numbers[number] != nil {
			r.sheet.Assign(fieldWBS)
			return nil
		}
		if number != "" {
			numbers[number] = t
		}
	}
	for number, t := range numbers {
		if _, taken := r.byName[number]; !taken && strings.Contains(number, ".") {
			r.index(number, t)
		}
	}
	return numbers
}
