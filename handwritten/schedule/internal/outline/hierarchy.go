package outline

import (
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
)

// What a file may hold: levels of its outline, and links.
const MaxDepth, MaxLinks = 100, 500_000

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
func (o *Outline) Check() error {
	if o.textBytes() > gen.LimitTextBytes {
		return TooMany("bytes of text, counting a name wherever it is used (text-bytes)", gen.LimitTextBytes)
	}
	byID, links := o.ByID(), 0
	for _, row := range o.Rows {
		if links += len(row.Links); links > MaxLinks {
			return TooMany("links", MaxLinks)
		}
		if byID[row.ID] != row {
			return fmt.Errorf("the id %q is used twice; give each task its own", row.ID)
		}
		for depth, above := 1, byID[row.Parent]; above != nil; depth, above = depth+1, byID[above.Parent] {
			if depth >= MaxDepth {
				return fmt.Errorf("task %q is under itself, or more than %d levels deep", row.ID, MaxDepth)
			}
			if by := above.Timing.FinishBy; by != nil && (row.Timing.FinishBy == nil || *by < *row.Timing.FinishBy) {
				row.Timing.FinishBy = by
			}
			if row.Due == nil {
				row.Due = above.Due
			}
		}
	}
	if nested := o.DropNestedLinks(); nested != nil {
		return fmt.Errorf("tasks are linked, but one is part of the other; remove the link from %s", Some(nested))
	}
	return nil
}

// textBytes is about the size of the rows' text in a request, which spells out what a file refers to by number.
func (o *Outline) textBytes() (bytes int) {
	for _, row := range o.Rows {
		if bytes += len(row.ID) + len(row.Name) + len(row.Parent) + len(row.Project) + len(row.Notes); row.Calendar != nil {
			bytes += len(codec.Or(row.Calendar.Base, ""))
		}
		for name := range row.Demands {
			bytes += len(name)
		}
		for _, l := range row.Links {
			bytes += len(l.From) + len(l.Calendar)
		}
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
