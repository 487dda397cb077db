package tracking

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Comparison is how a plan differs from an older one.
type Comparison struct {
	// Changes is in the order of the rows, and then has what was removed.
	Changes []gen.Change
	// Causes groups them by their roots, the greatest first.
	Causes []gen.RootCause
	// Slip is how much later the plan ends, in time units.
	Slip float64
}

// namedInCause is how many activities a root cause names, and longestText about how much it says of their way to the finish.
const namedInCause, longestText = 10, 300

type comparer struct {
	*View
	old *View
	// offset turns the old plan's points into the new one's.
	offset  model.Time
	origins map[originKey]*gen.RootCause
}

// Compare is [View.Compare] for two plans that are not open yet.
func Compare(old, plan *request.Scheduled) (Comparison, error) {
	before, oldErr := Open(old)
	view, err := Open(plan)
	if err := cmp.Or(oldErr, err); err != nil {
		return Comparison{}, err
	}
	return view.Compare(before)
}

// Compare lists what differs from an older plan, and why. A view takes part in one comparison at most.
func (v *View) Compare(old *View) (Comparison, error) {
	if v.clock.Dated() != old.clock.Dated() || !v.clock.Dated() && v.clock.Unit != old.clock.Unit {
		return Comparison{}, runtime.CodeInvalidArguments.Errorf("/compare_to: the two plans cannot be compared: both must have a start_date, or else the same time_unit")
	}
	c := &comparer{View: v, old: old, offset: v.offsetOf(old), origins: map[originKey]*gen.RootCause{}}
	var changed []*activity
	for i := range v.rows {
		a := &v.rows[i]
		if a.change, a.other = gen.ChangeKindAdded, old.row(a.ID); a.other != nil {
			a.change, a.other.other = Differs(a.other.Row, a.Row), a
		}
		if a.change != "" {
			changed = append(changed, a)
		}
	}
	for i := range old.rows {
		if was := &old.rows[i]; was.other == nil {
			was.change, changed = gen.ChangeKindRemoved, append(changed, was)
		}
	}
	result := Comparison{Changes: make([]gen.Change, len(changed)), Causes: []gen.RootCause{}}
	for k, a := range changed {
		why, was := c.causeOf(a), a.other
		if why.origin.Changes++; len(why.origin.Activities) < namedInCause {
			why.origin.Activities = append(why.origin.Activities, a.ID)
		}
		change := &result.Changes[k]
		if change.ID, change.Change, change.Cause = a.ID, a.change, &why.Cause; a.change == gen.ChangeKindRemoved {
			was = a
		} else {
			change.NewStart, change.NewEnd, change.NewStartDate, change.NewEndDate = &a.Start, &a.End, a.StartDate, a.EndDate
		}
		if was != nil {
			change.OldStart, change.OldEnd, change.OldStartDate, change.OldEndDate = &was.Start, &was.End, was.StartDate, was.EndDate
		}
		if a.other != nil {
			change.Slip = new(c.slip(was, a))
		}
	}
	result.Slip = c.apportion()
	for _, origin := range c.origins {
		if origin.Changes > 0 || origin.FinishSlip != 0 {
			result.Causes = append(result.Causes, *origin)
		}
	}
	slices.SortFunc(result.Causes, greatestFirst)
	return result, nil
}

func greatestFirst(a, b gen.RootCause) int {
	return cmp.Or(cmp.Compare(math.Abs(b.FinishSlip), math.Abs(a.FinishSlip)), cmp.Compare(b.Changes, a.Changes), cmp.Compare(a.Root, b.Root), cmp.Compare(a.Text, b.Text))
}

// Differs returns how a row differs from what it was, or "". Where there are dates they decide, since
// a new holiday moves them and not the numbers.
func Differs(old, row *gen.Row) gen.ChangeKind {
	differs := func(a, b float64, dateA, dateB *string) bool {
		if dateA != nil && dateB != nil {
			return *dateA != *dateB
		}
		return a != b
	}
	resized := differs(old.End, row.End, old.EndDate, row.EndDate)
	// The same people at another pace are not another crew.
	sameShare := func(a, b float64) bool { return a == b || resized && row.Assignments != nil && max(a, b) <= 1 }
	switch {
	case differs(old.Start, row.Start, old.StartDate, row.StartDate):
		return gen.ChangeKindMoved
	case codec.Or(old.Mode, 0) != codec.Or(row.Mode, 0) || !maps.EqualFunc(old.Resources, row.Resources, sameShare) || Switched(old, row):
		return gen.ChangeKindReassigned
	case resized:
		return gen.ChangeKindResized
	}
	return ""
}

// Switched reports whether a row is done by another method than it was.
func Switched(old, row *gen.Row) bool {
	return old.Method != nil && row.Method != nil && *old.Method != *row.Method
}

// between returns the working time between two points of the new plan, by whichever plan's
// calendar has more of it: days that have since been taken off count, and so do those given back.
func (c *comparer) between(from, to model.Time) model.Time {
	now, before := c.clock.Hours().Work(from, to), c.old.clock.Hours().Work(from-c.offset, to-c.offset)
	if to < from {
		return min(now, before)
	}
	return max(now, before)
}

// lost returns how much less working time some hours have between two points than the old plan's had, in time units.
func (c *comparer) lost(now, before calendar.Hours, from, to model.Time) float64 {
	return c.units(before.Work(from-c.offset, to-c.offset) - now.Work(from, to))
}

// leaveGained is [comparer.lost] for a resource or, with "", the project.
func (c *comparer) leaveGained(resource string, from, to model.Time) float64 {
	return c.lost(c.clock.ResourceHours(resource), c.old.clock.ResourceHours(resource), from, to)
}

// slip returns how much later an activity ends than one of the old plan, in time units.
func (c *comparer) slip(was, a *activity) float64 {
	if !c.clock.Dated() {
		return request.Difference(a.End, was.End)
	}
	return c.units(c.between(was.end+c.offset, a.end))
}

func (c *comparer) units(length model.Time) float64 {
	return request.Round(c.clock.Length(length, false), 6)
}

// partOf cuts a part down so that it lies between 0 and the whole.
func partOf[N model.Time | float64](part, whole N) N {
	return min(max(part, min(whole, 0)), max(whole, 0))
}

// apportion returns the slip of the finish, and shares it among the roots on the way back from it.
func (c *comparer) apportion() float64 {
	last, lastBefore, none := c.lastToEnd(), c.old.lastToEnd(), &activity{Row: &gen.Row{}}
	slip := c.slip(cmp.Or(lastBefore, none), cmp.Or(last, none))
	if last == nil || slip < 0 && lastBefore != nil {
		last = cmp.Or(cmp.Or(lastBefore, none).other, lastBefore, none)
	}
	left, until := slip, model.Time(0)
	charge := func(origin *gen.RootCause, part float64) {
		origin.FinishSlip, left = request.Round(origin.FinishSlip+part, 9), request.Difference(left, part)
	}
	for why, steps := c.causeOf(last), 0; why != nil && left != 0; why, steps = why.behind, steps+1 {
		own := c.units(why.own)
		// New days off, and then each resource's new leave, get their own shares. The
		// project's count up to the successor, so that those in the lag to it do.
		if a := why.of; a.change != gen.ChangeKindRemoved && a.Summary == nil && !a.elapsed() {
			var counted float64
			for k, name := range append([]string{""}, a.resourceNames()...) {
				off := c.leaveGained(name, why.from, a.end)
				part := off - counted
				if counted = max(counted, off); k == 0 {
					part = c.leaveGained("", why.from, max(a.end, until))
				}
				if part = min(part, left); part > 0 {
					own -= part
					charge(c.leave(a, name, "more").origin, part)
				}
			}
		}
		part := partOf(own, left)
		if until = why.from; why.behind == nil || steps > len(c.rows) {
			part = left
		}
		if charge(why.origin, part); part > 0 && len(why.origin.Text) < longestText {
			why.origin.Text += why.detour
		}
	}
	return slip
}

// Recount shares the slip out as the replans between the two plans did, each at its time. The two alone
// cannot tell which delay used a float up, or what held work that has since been done.
func (c *Comparison) Recount(replans []gen.Analysis) {
	if len(replans) < 2 {
		return
	}
	keyOf := func(cause *gen.RootCause) originKey {
		if cause.Kind == gen.CauseKindReport || cause.Kind == gen.CauseKindEdit {
			return originKey{kind: cause.Kind, id: cause.Root}
		}
		return originKey{kind: cause.Kind, resource: codec.Or(cause.Resource, "")}
	}
	places, left := map[originKey]int{}, c.Slip
	for i := range c.Causes {
		c.Causes[i].FinishSlip, places[keyOf(&c.Causes[i])] = 0, i
	}
	for _, replan := range replans {
		for _, cause := range replan.Causes {
			at, known := places[keyOf(&cause)]
			if left -= cause.FinishSlip; known {
				c.Causes[at].FinishSlip = request.Round(c.Causes[at].FinishSlip+cause.FinishSlip, 6)
			} else if cause.FinishSlip != 0 {
				cause.Changes, cause.Activities, cause.FinishSlip = 0, nil, request.Round(cause.FinishSlip, 6)
				places[keyOf(&cause)], c.Causes = len(c.Causes), append(c.Causes, cause)
			}
		}
	}
	// Days off that came or went between the two finishes count differently now than they did then.
	if slices.SortFunc(c.Causes, greatestFirst); len(c.Causes) > 0 {
		at := max(0, slices.IndexFunc(c.Causes, func(cause gen.RootCause) bool { return cause.Kind == gen.CauseKindLeave && cause.Resource == nil }))
		c.Causes[at].FinishSlip = request.Round(c.Causes[at].FinishSlip+left, 5)
	}
}
