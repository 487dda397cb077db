package planner

import (
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/words"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/tracking"
)

// moves reports whether any row of a revised plan is new, gone or other than it was.
func (r *run) moves(rows []gen.Row) bool {
	return len(rows) != len(r.events.Previous.Result.Schedule) || slices.ContainsFunc(rows, func(row gen.Row) bool {
		old := r.events.Row(row.ID)
		return old == nil || tracking.Differs(old, &row) != ""
	})
}

// compare records how a revised plan differs from the one before and why, and sums that up.
func (r *run) compare(plan *request.Scheduled) (err error) {
	before, a := &r.events.Previous.Result.Analysis, &plan.Result.Analysis
	comparison := tracking.Comparison{Changes: []gen.Change{}, Causes: []gen.RootCause{}}
	if r.moves(plan.Result.Schedule) {
		comparison, err = tracking.Compare(r.events.Previous, plan)
	}
	a.OldMakespan, a.OldEndDate, a.Slip, a.Changes, a.Causes = &before.Makespan, before.EndDate, &comparison.Slip, comparison.Changes, comparison.Causes
	if a.EmptyPlanReason != nil {
		return err
	}
	text := &plan.Result.Reason
	if slip := comparison.Slip; slip > 0 {
		*text += ", " + r.clock.Say(slip) + " later than before"
	} else if slip < 0 {
		*text += ", " + r.clock.Say(-slip) + " sooner than before"
	}
	if *text += "; " + words.Count(len(a.Changes), "change"); len(a.Causes) > 0 {
		*text += " from " + words.Count(len(a.Causes), "cause")
	}
	if late := codec.Or(a.WeightedLateness, 0); late > 0 {
		*text += "; the weighted lateness is " + request.Number(late)
	}
	if late := codec.Or(a.Lateness, 0); late > 0 && *a.LatenessProved {
		*text += "; a deadline can no longer be met, and the best plan found is " + r.clock.Say(late) + " late"
	} else if late > 0 {
		*text += "; a plan that keeps every deadline was not found, though one may exist, and the best found is " + r.clock.Say(late) +
			" late: replan with a larger constraints.time_limit_ms, or another seed, to look further"
	}
	return err
}

// warnOfChanges reports whether a revised plan moves anything. It names the work that is now done by another
// method, and that which was put off only because nobody said that it has begun.
func (r *report) warnOfChanges() bool {
	if !r.moves(r.rows) {
		return false
	}
	var overdue []string
	for i := range r.rows {
		row, old := &r.rows[i], r.events.Row(r.rows[i].ID)
		if old == nil {
			continue
		}
		if tracking.Switched(old, row) {
			r.warn("%q is now done by method %q instead of %q", row.ID, *row.Method, *old.Method)
		}
		if row.Status == nil && row.Summary == nil && !r.events.Mentions(row.ID) && r.clock.Units(r.clock.Point(old.Start, old.StartDate)) < r.clock.Units(r.project.Now.Time) {
			overdue = append(overdue, row.ID)
		}
	}
	if overdue != nil {
		r.warn("due to start before now, but taken as not begun, since progress does not say so: %s", request.Quoted(overdue, ", "))
	}
	return true
}

// warnOfLinks names the links to or from work begun that the rest of the plan breaks.
func (r *report) warnOfLinks() {
	bySlot := make([]*gen.Row, r.project.Planning.Slots)
	for i := range r.Planned {
		if w := r.Steps[i].Work; w.Slot >= 0 && !w.Hidden {
			bySlot[w.Slot] = r.rowOf[i]
		}
	}
	for i := range r.Planned {
		for _, link := range r.Steps[i].Work.Links {
			from, to := bySlot[link.From], r.rowOf[i]
			if from == nil || r.Steps[i].Work.Hidden || from.Status == nil && to.Status == nil {
				continue
			}
			left, entered, elapsed := from.Start, to.Start, link.Source != nil && codec.Or(link.Source.Elapsed, false)
			if link.Type.FromEnd() {
				left = from.End
			}
			if link.Type.ToEnd() {
				entered = to.End
			}
			if over := request.Difference(entered-left, r.clock.Length(link.MaxLag.Time, elapsed)); link.MaxLag.Set && over > 0 && to.Status == nil {
				r.warn("the max_lag from %q to %q can no longer be kept: it is %s over", from.ID, to.ID, r.clock.Say(over))
			}
			running := codec.Or(to.Status, "") == gen.ProgressStatusStarted && link.Type.ToEnd() && !elapsed
			if short := request.Difference(r.clock.Length(link.Lag, false), entered-left); short > 0 && running {
				r.warn("%q is under way, and is due to end %s sooner than its %s link from %q allows; report more as remaining",
					to.ID, r.clock.Say(short), request.LinkTypeName(link.Type), from.ID)
			}
		}
	}
}

// warnOfOverloads names the work under way for which, after an edit, there is enough of a resource for each but not for all.
func (r *report) warnOfOverloads() {
	if r.events == nil || !r.events.Edited || r.Problem.Unlevelled || !r.project.AnyBegun() {
		return
	}
	for _, o := range cpm.Overloads(&r.Problem, &r.Solution) {
		ids := r.IDs(slices.DeleteFunc(o.Activities(namedInOverload), func(i int) bool { return r.Step(i).Progress == nil }))
		if len(ids) > 1 && r.clock.Hours().Work(o.Start, o.End) > 0 {
			r.warn("%s are under way, and together need more of %q than there is from %s; give one a resume, or update its resources",
				request.Quoted(ids, ", "), r.project.ResourceNames[o.Resource], r.clock.When(o.Start))
		}
	}
}
