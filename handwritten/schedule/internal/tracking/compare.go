package tracking

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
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
	causes  map[*activity]*cause
	origins map[originKey]*gen.RootCause
}

// Compare is [View.Compare] for two plans that are not open yet.
func Compare(old, plan *request.Scheduled) (Comparison, error) {
	before, err := Open(old)
	if err != nil {
		return Comparison{}, err
	}
	view, err := Open(plan)
	if err != nil {
		return Comparison{}, err
	}
	return view.Compare(before)
}

// Compare lists what differs from an older plan, and why.
func (v *View) Compare(old *View) (Comparison, error) {
	if v.clock.Dated() != old.clock.Dated() || !v.clock.Dated() && v.clock.Unit != old.clock.Unit {
		return Comparison{}, runtime.CodeInvalidArguments.Errorf("/compare_to: the two plans cannot be compared: both must have a start_date, or else the same time_unit")
	}
	c := &comparer{View: v, old: old, offset: model.Time(old.clock.Start - v.clock.Start), causes: map[*activity]*cause{}, origins: map[originKey]*gen.RootCause{}}
	changed := 0
	for i := range v.rows {
		if c.difference(&v.rows[i]) != "" {
			changed++
		}
	}
	result := Comparison{Changes: make([]gen.Change, 0, changed), Causes: []gen.RootCause{}}
	record := func(change gen.Change, why *cause) {
		if why.origin.Changes++; len(why.origin.Activities) < namedInCause {
			why.origin.Activities = append(why.origin.Activities, change.ID)
		}
		change.Cause = &why.Cause
		result.Changes = append(result.Changes, change)
	}
	for i := range v.rows {
		a := &v.rows[i]
		change := gen.Change{ID: a.ID, Change: c.difference(a), NewStart: &a.Start, NewEnd: &a.End, NewStartDate: a.StartDate, NewEndDate: a.EndDate}
		if change.Change == "" {
			continue
		}
		if was := c.was(a); was != nil {
			change.OldStart, change.OldEnd, change.OldStartDate, change.OldEndDate, change.Slip = &was.Start, &was.End, was.StartDate, was.EndDate, new(c.slip(was, a))
		}
		record(change, c.causeOf(a))
	}
	for i := range old.rows {
		if was := &old.rows[i]; !v.has(was.ID) {
			record(gen.Change{ID: was.ID, Change: gen.ChangeKindRemoved, OldStart: &was.Start, OldEnd: &was.End, OldStartDate: was.StartDate, OldEndDate: was.EndDate}, c.removal(was))
		}
	}
	none := &activity{Row: &gen.Row{}}
	result.Slip = c.slip(cmp.Or(old.lastToEnd(), none), cmp.Or(v.lastToEnd(), none))
	c.apportion(result.Slip)
	for _, origin := range c.origins {
		if origin.Changes > 0 || origin.FinishSlip != 0 {
			result.Causes = append(result.Causes, *origin)
		}
	}
	result.sortCauses()
	return result, nil
}

func (c *Comparison) sortCauses() {
	slices.SortFunc(c.Causes, func(a, b gen.RootCause) int {
		return cmp.Or(cmp.Compare(max(b.FinishSlip, -b.FinishSlip), max(a.FinishSlip, -a.FinishSlip)), cmp.Compare(b.Changes, a.Changes), cmp.Compare(a.Root, b.Root), cmp.Compare(a.Text, b.Text))
	})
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
			if cause.FinishSlip == 0 {
				continue
			}
			at, known := places[keyOf(&cause)]
			if !known {
				at, places[keyOf(&cause)] = len(c.Causes), len(c.Causes)
				c.Causes = append(c.Causes, gen.RootCause{Kind: cause.Kind, Root: cause.Root, Resource: cause.Resource, Text: cause.Text})
			}
			c.Causes[at].FinishSlip, left = request.Round(c.Causes[at].FinishSlip+cause.FinishSlip, 6), left-cause.FinishSlip
		}
	}
	// Days off that came or went between the two finishes count differently now than they did then.
	if c.sortCauses(); len(c.Causes) > 0 {
		at := max(0, slices.IndexFunc(c.Causes, func(cause gen.RootCause) bool { return cause.Kind == gen.CauseKindLeave && cause.Resource == nil }))
		c.Causes[at].FinishSlip = request.Round(c.Causes[at].FinishSlip+left, 5)
	}
}

// has reports whether the plan has a row with the id.
func (v *View) has(id string) bool {
	a := v.byID[id]
	return a != nil && !a.phase
}

// was returns the old plan's row of an activity, or nil.
func (c *comparer) was(a *activity) *activity {
	if !c.old.has(a.ID) {
		return nil
	}
	return c.old.byID[a.ID]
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
	switch {
	case differs(old.Start, row.Start, old.StartDate, row.StartDate):
		return gen.ChangeKindMoved
	case codec.Or(old.Mode, 0) != codec.Or(row.Mode, 0) || !maps.Equal(old.Resources, row.Resources) || switched(old, row):
		return gen.ChangeKindReassigned
	case differs(old.End, row.End, old.EndDate, row.EndDate):
		return gen.ChangeKindResized
	}
	return ""
}

func switched(old, row *gen.Row) bool {
	return old.Method != nil && row.Method != nil && *old.Method != *row.Method
}

func (c *comparer) difference(a *activity) gen.ChangeKind {
	if was := c.was(a); was != nil {
		return Differs(was.Row, a.Row)
	}
	return gen.ChangeKindAdded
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

// apportion shares the slip of the finish among the roots on the way back from it.
func (c *comparer) apportion(slip float64) {
	var why *cause
	last, lastBefore := c.lastToEnd(), c.old.lastToEnd()
	switch {
	case slip > 0 && c.difference(last) != "":
		why = c.causeOf(last)
	case slip < 0 && !c.has(lastBefore.ID):
		why = c.removal(lastBefore)
	case slip < 0 && c.difference(c.byID[lastBefore.ID]) != "":
		why = c.causeOf(c.byID[lastBefore.ID])
	}
	var until model.Time
	for steps := 0; why != nil && slip != 0; why, steps = why.behind, steps+1 {
		own := c.units(why.own)
		c.newTimeOff(why, until, func(origin *gen.RootCause, units float64) {
			if part := min(units, slip); part > 0 {
				origin.FinishSlip, slip, own = request.Round(origin.FinishSlip+part, 9), request.Difference(slip, part), own-part
			}
		})
		until = why.from
		part := min(max(own, min(slip, 0)), max(slip, 0))
		if why.behind == nil || steps > len(c.rows) {
			part = slip
		}
		if part > 0 && len(why.origin.Text) < longestText {
			why.origin.Text += why.detour
		}
		why.origin.FinishSlip, slip = request.Round(why.origin.FinishSlip+part, 9), request.Difference(slip, part)
	}
}
