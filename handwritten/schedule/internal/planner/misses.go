package planner

import (
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/tracking"
)

// moves reports whether any row of a revised plan is new, gone or other than it was.
func moves(events *request.Revision, rows []gen.Row) bool {
	return len(rows) != len(events.Previous.Result.Schedule) || slices.ContainsFunc(rows, func(row gen.Row) bool {
		old := events.Row(row.ID)
		return old == nil || tracking.Differs(old, &row) != ""
	})
}

// compare records how a revised plan differs from the one before, and why.
func compare(events *request.Revision, plan *request.Scheduled) error {
	before, a := &events.Previous.Result.Analysis, &plan.Result.Analysis
	a.OldMakespan, a.OldEndDate, a.Slip, a.Changes, a.Causes = &before.Makespan, before.EndDate, new(0.0), []gen.Change{}, []gen.RootCause{}
	if !moves(events, plan.Result.Schedule) {
		return nil
	}
	comparison, err := tracking.Compare(events.Previous, plan)
	a.Changes, a.Causes, a.Slip = comparison.Changes, comparison.Causes, &comparison.Slip
	return err
}

// warnSwitched names the work that is now done by another method.
func (r *run) warnSwitched(a *gen.Analysis, rows []gen.Row) {
	for i := range rows {
		if row, old := &rows[i], r.project.Revision.Row(rows[i].ID); old != nil && old.Method != nil && codec.Or(row.Method, *old.Method) != *old.Method {
			a.Warnings = append(a.Warnings, fmt.Sprintf("%q is now done by method %q instead of %q", row.ID, *row.Method, *old.Method))
		}
	}
}

// warnOverdue names the work that was put off only because nobody said that it has begun.
func (r *run) warnOverdue(a *gen.Analysis, rows []gen.Row) {
	var ids []string
	for i := range rows {
		row, old := &rows[i], r.project.Revision.Row(rows[i].ID)
		if old == nil || row.Status != nil || row.Summary != nil || r.project.Revision.Mentions(row.ID) {
			continue
		}
		if start, _ := r.clock.Times(old); r.clock.Units(start) < r.clock.Units(r.project.Now.Time) {
			ids = append(ids, row.ID)
		}
	}
	if ids != nil {
		a.Warnings = append(a.Warnings, "due to start before now, but taken as not begun, since progress does not say so: "+request.Quoted(ids, ", "))
	}
}

// addMisses records the margin to the deadlines, and those that a revised plan does not keep, as well as its links.
func (r *run) addMisses(d *decision, t *timetable, table *table) {
	n, a := d.network, &r.analysis
	var late float64
	proved := r.impossible || t.impossible && d.trial == nil && d.certain() && !n.Narrowed
	check := func(id *string, deadline model.Limit, e *extent) {
		if !deadline.Set || !e.filled {
			return
		}
		due, end := r.clock.Units(deadline.Time), r.clock.Units(e.end)
		if left := request.Difference(due, end); (id == nil || e.done < e.rows) && (a.Margin == nil || left < *a.Margin) {
			a.Margin = &left
		}
		if by := request.Difference(end, due); by > 0 && r.project.Now.Set {
			a.MissedDeadlines = append(a.MissedDeadlines, gen.MissedDeadline{ID: id, Deadline: due, End: end, LateBy: by})
			late, proved = max(late, by), proved || e.settled > deadline.Time
		}
	}
	check(nil, n.Problem.Deadline, &table.whole)
	for i := range n.Steps {
		w := n.Steps[i].Work
		check(&w.Source.ID, w.Deadline, &table.extents[i])
		for _, link := range w.Links {
			if r.project.Now.Set && (link.MaxLag.Set || link.Type.ToEnd()) && !w.Hidden {
				r.checkLink(link, table.row(r.project.Owner(link.From).Source.ID), table.row(w.Source.ID))
			}
		}
	}
	if r.project.Now.Set {
		if a.Lateness = &late; late > 0 {
			a.LatenessProved = &proved
		}
	}
}

// checkLink warns of a link to or from work begun that the rest of the plan breaks.
func (r *run) checkLink(link request.Link, from, to *gen.Row) {
	if from == nil || to == nil || from.Status == nil && to.Status == nil {
		return
	}
	left, entered, a := from.Start, to.Start, &r.analysis
	if link.Type.FromEnd() {
		left = from.End
	}
	if link.Type.ToEnd() {
		entered = to.End
	}
	elapsed := codec.Or(link.Source.Elapsed, false)
	if over := request.Difference(entered-left, r.clock.Length(link.MaxLag.Time, elapsed)); over > 0 && link.MaxLag.Set && to.Status == nil {
		a.Warnings = append(a.Warnings, fmt.Sprintf("the max_lag from %q to %q can no longer be kept: it is %s over", from.ID, to.ID, r.clock.Say(over)))
	}
	running := codec.Or(to.Status, "") == gen.ProgressStatusStarted && link.Type.ToEnd() && !elapsed
	if short := request.Difference(r.clock.Length(link.Lag, false), entered-left); short > 0 && running {
		a.Warnings = append(a.Warnings, fmt.Sprintf("%q is under way, and is due to end %s sooner than its %s link from %q allows; report more as remaining",
			to.ID, r.clock.Say(short), request.LinkTypeName(link.Type), from.ID))
	}
}
