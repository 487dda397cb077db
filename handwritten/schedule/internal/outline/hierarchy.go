package outline

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
)

// Levels finds parents from outline levels: the nearest earlier row with a lower one.
type Levels struct {
	rows   []*Row
	levels []float64
}

// Add places the next row.
func (l *Levels) Add(row *Row, level float64) {
	above := len(l.rows)
	for above > 0 && l.levels[above-1] >= level {
		above--
	}
	if above > 0 {
		l.rows[above-1].Summary, row.Parent = true, l.rows[above-1].ID
	}
	l.rows, l.levels = append(l.rows[:above], row), append(l.levels[:above], level)
}

// ByID indexes the rows.
func (o *Outline) ByID() map[string]*Row {
	byID := make(map[string]*Row, len(o.Rows))
	for _, row := range o.Rows {
		byID[row.ID] = row
	}
	return byID
}

// Check ends the reading of a file. It refuses an outline that is no tree, and hands down the dates that a summary cannot hold.
func (r *Reader) Check() {
	byID, links := r.ByID(), 0
	for row := range Each(r, slices.Values(r.Rows)) {
		r.Count(row.textBytes(), gen.LimitTextBytes, "bytes of text, counting a name wherever it is used (text-bytes)")
		links += len(row.Links)
		if r.Within(links, MaxLinks, "links") && byID[row.ID] != row {
			r.Refuse("the id %q is used twice; give each task its own", row.ID)
		}
		for depth, above := 1, byID[row.Parent]; above != nil; depth, above = depth+1, byID[above.Parent] {
			if depth >= MaxDepth {
				r.Refuse("task %q is under itself, or more than %d levels deep", row.ID, MaxDepth)
				return
			}
			if by := above.Timing.FinishBy; by != nil && (row.Timing.FinishBy == nil || *by < *row.Timing.FinishBy) {
				row.Timing.FinishBy = by
			}
			row.Due = cmp.Or(row.Due, above.Due)
		}
	}
	if r.Err != nil {
		return
	}
	if nested := r.DropNestedLinks(); nested != nil {
		r.Refuse("tasks are linked, but one is part of the other; remove the link from %s", Some(nested))
	}
}

// textBytes is about the size of the row's text in a request, which spells out what a file refers to by number.
func (r *Row) textBytes() int {
	bytes := len(r.ID) + len(r.Name) + len(r.Parent) + len(r.Project) + len(r.Notes) + len(codec.Or(codec.Or(r.Calendar, gen.Calendar{}).Base, ""))
	for name := range r.Demands {
		bytes += len(name)
	}
	for _, l := range r.Links {
		bytes += len(l.From) + len(l.Calendar)
	}
	return bytes
}

// DropNestedLinks removes, and lists, the links between a summary and its own tasks.
func (o *Outline) DropNestedLinks() (dropped []string) {
	byID := o.ByID()
	isUnder := func(row, summary *Row) bool {
		for depth := 0; row != nil && summary != nil && summary.Summary && depth < MaxDepth; depth++ {
			if row = byID[row.Parent]; row == summary {
				return true
			}
		}
		return false
	}
	for _, row := range o.Rows {
		row.Links = slices.DeleteFunc(row.Links, func(l Link) bool {
			nested := isUnder(row, byID[l.From]) || isUnder(byID[l.From], row)
			if nested {
				dropped = append(dropped, l.From+" to "+row.ID)
			}
			return nested
		})
	}
	return dropped
}
