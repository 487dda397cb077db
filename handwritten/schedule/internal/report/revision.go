package report

import (
	"fmt"
	"strconv"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
)

// AddChanges records how the rows differ from those before.
func AddChanges(a *gen.Analysis, project *compile.Project, before, rows []gen.Row) {
	a.Changes = []gen.Change{}
	kept := make(map[string]bool, len(rows))
	for i := range rows {
		row := &rows[i]
		kept[row.ID] = true
		change := gen.Change{ID: row.ID, Change: gen.ChangeKindAdded, NewStart: &row.Start, NewEnd: &row.End, NewStartDate: row.StartDate, NewEndDate: row.EndDate}
		if old := project.Previous[row.ID]; old != nil {
			if switched(old, row) {
				a.Warnings = append(a.Warnings, fmt.Sprintf("%q is now done by method %q instead of %q", row.ID, *row.Method, *old.Method))
			}
			if change.Change, change.OldStart, change.OldEnd = difference(old, row), &old.Start, &old.End; change.Change == "" {
				continue
			}
		}
		a.Changes = append(a.Changes, change)
	}
	for i := range before {
		if old := &before[i]; !kept[old.ID] {
			a.Changes = append(a.Changes, gen.Change{ID: old.ID, Change: gen.ChangeKindRemoved, OldStart: &old.Start, OldEnd: &old.End})
		}
	}
}

func switched(old, row *gen.Row) bool {
	return old.Method != nil && row.Method != nil && *old.Method != *row.Method
}

// WarnOverdue names the work that was put off only because nobody said that it has begun.
// Mentioned holds the ids that the caller reported on or updated.
func WarnOverdue(a *gen.Analysis, project *compile.Project, rows []gen.Row, mentioned map[string]bool) {
	var ids []string
	for i := range rows {
		row, old := &rows[i], project.Previous[rows[i].ID]
		if old == nil || row.Status != nil || row.Summary != nil || mentioned[row.ID] {
			continue
		}
		if start, _ := project.Times(old); project.Clock.Units(start) < project.Clock.Units(project.Now.Time) {
			ids = append(ids, strconv.Quote(row.ID))
		}
	}
	if ids != nil {
		a.Warnings = append(a.Warnings, "due to start before now, but taken as not begun, since progress does not say so: "+list(ids, ", "))
	}
}

func difference(old, row *gen.Row) gen.ChangeKind {
	// Where there are dates they decide, since a new holiday moves them and not the numbers.
	differs := func(a, b float64, dateA, dateB *string) bool {
		if dateA != nil && dateB != nil {
			return *dateA != *dateB
		}
		return a != b
	}
	switch {
	case differs(old.Start, row.Start, old.StartDate, row.StartDate):
		return gen.ChangeKindMoved
	case codec.Or(old.Mode, 0) != codec.Or(row.Mode, 0) || codec.Or(old.Assigned, "") != codec.Or(row.Assigned, "") || switched(old, row):
		return gen.ChangeKindReassigned
	case differs(old.End, row.End, old.EndDate, row.EndDate):
		return gen.ChangeKindResized
	default:
		return ""
	}
}

// AddMisses records the deadlines, and the links, that a revised plan does not keep.
func AddMisses(a *gen.Analysis, n *network.Network, rows []gen.Row) {
	project, byID := n.Project, make(map[string]*gen.Row, len(rows))
	for i := range rows {
		byID[rows[i].ID] = &rows[i]
	}
	a.Lateness = new(0.0)
	check := func(id *string, deadline model.Limit, end float64) {
		if due := project.Clock.Units(deadline.Time); deadline.Set && Difference(end, due) > 0 {
			a.MissedDeadlines = append(a.MissedDeadlines, gen.MissedDeadline{ID: id, Deadline: due, End: end, LateBy: Difference(end, due)})
			*a.Lateness = max(*a.Lateness, Difference(end, due))
		}
	}
	check(nil, project.Deadline, a.Makespan)
	for _, step := range n.Steps {
		row := byID[step.Work.Source.ID]
		if step.Work.Hidden || row == nil {
			continue
		}
		check(&row.ID, step.Work.Deadline, row.End)
		for _, link := range step.Work.Links {
			if from := byID[project.Owner(link.Slot).Source.ID]; from != nil && (from.Status != nil || row.Status != nil) {
				checkLink(a, project, link, from, row)
			}
		}
	}
}

// checkLink warns of a link to or from work begun that the rest of the plan breaks.
func checkLink(a *gen.Analysis, project *compile.Project, link compile.Link, from, to *gen.Row) {
	left, entered := from.Start, to.Start
	if link.Type.FromEnd() {
		left = from.End
	}
	if link.Type.ToEnd() {
		entered = to.End
	}
	elapsed := link.Source != nil && codec.Or(link.Source.Elapsed, false)
	if over := Difference(entered-left, project.Clock.Length(link.MaxLag.Time, elapsed)); over > 0 && link.MaxLag.Set && to.Status == nil {
		a.Warnings = append(a.Warnings, fmt.Sprintf("the max_lag from %q to %q can no longer be kept: it is %s over", from.ID, to.ID, Length(project, over)))
	}
	running := codec.Or(to.Status, "") == gen.ProgressStatusStarted && link.Type.ToEnd() && !elapsed
	if short := Difference(project.Clock.Length(link.Lag, false), entered-left); short > 0 && running {
		a.Warnings = append(a.Warnings, fmt.Sprintf("%q is under way, and is due to end %s sooner than its %s link from %q allows; report more as remaining",
			to.ID, Length(project, short), compile.LinkTypeName(link.Type), from.ID))
	}
}
