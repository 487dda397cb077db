package tracking

import (
	"cmp"
	"fmt"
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

// Compare lists what differs from an older plan, and why.
func (v *View) Compare(old *View) (Comparison, error) {
	if v.clock.Dated() != old.clock.Dated() || !v.clock.Dated() && v.clock.Unit != old.clock.Unit {
		return Comparison{}, runtime.CodeInvalidArguments.Errorf("/compare_to: the two plans cannot be compared: both must have a start_date, or else the same time_unit")
	}
	c := &comparer{View: v, old: old, offset: model.Time(old.clock.Start - v.clock.Start), causes: map[*activity]*cause{}, origins: map[originKey]*gen.RootCause{}}
	result := Comparison{Changes: []gen.Change{}, Causes: []gen.RootCause{}}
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
	slices.SortFunc(result.Causes, func(a, b gen.RootCause) int {
		return cmp.Or(cmp.Compare(max(b.FinishSlip, -b.FinishSlip), max(a.FinishSlip, -a.FinishSlip)), cmp.Compare(b.Changes, a.Changes), cmp.Compare(a.Root, b.Root), cmp.Compare(a.Text, b.Text))
	})
	return result, nil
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
	for steps := 0; why != nil && slip != 0; why, steps = why.behind, steps+1 {
		part := min(max(c.units(why.own), min(slip, 0)), max(slip, 0))
		if why.behind == nil || steps > len(c.rows) {
			part = slip
		}
		if part > 0 && len(why.origin.Text) < longestText {
			why.origin.Text += why.detour
		}
		why.origin.FinishSlip, slip = request.Round(why.origin.FinishSlip+part, 9), request.Difference(slip, part)
	}
}

// Switches returns a warning for each activity that is done by another method than in an older plan.
func (v *View) Switches(old *View) (warnings []string) {
	for i := range v.rows {
		if a, was := &v.rows[i], old.byID[v.rows[i].ID]; was != nil && switched(was.Row, a.Row) {
			warnings = append(warnings, fmt.Sprintf("%q is now done by method %q instead of %q", a.ID, *a.Method, *was.Method))
		}
	}
	return warnings
}

// EarnedValue values the progress at the costs of a baseline. It is nil if that has none.
func (v *View) EarnedValue(baseline *View) *gen.EarnedValue {
	var e gen.EarnedValue
	now := v.now.Time - model.Time(baseline.clock.Start-v.clock.Start)
	for i := range baseline.rows {
		was := &baseline.rows[i]
		budget := was.ownCost()
		if e.BudgetAtCompletion += budget; budget == 0 {
			continue
		}
		if v.now.Set {
			e.PlannedValue += budget * baseline.shareBefore(was, now)
		}
		if a := v.byID[was.ID]; a != nil {
			e.EarnedValue += budget * codec.Or(a.PercentComplete, 0) / 100
		}
	}
	if e.BudgetAtCompletion == 0 {
		return nil
	}
	for i := range v.rows {
		a := &v.rows[i]
		worked := codec.Or(a.PercentComplete, 0) / 100
		if a.Remaining != nil && a.Duration > 0 {
			worked = max(0, 1-*a.Remaining/a.Duration)
		}
		e.EstimateAtCompletion, e.ActualCost = e.EstimateAtCompletion+a.ownCost(), e.ActualCost+a.ownCost()*worked
	}
	if e.PlannedValue > 0 {
		e.Spi = new(request.Round(e.EarnedValue/e.PlannedValue, 4))
	}
	if e.ActualCost > 0 {
		e.Cpi = new(request.Round(e.EarnedValue/e.ActualCost, 4))
	}
	e.ScheduleVariance, e.CostVariance = e.EarnedValue-e.PlannedValue, e.EarnedValue-e.ActualCost
	for _, sum := range []*float64{&e.BudgetAtCompletion, &e.PlannedValue, &e.EarnedValue, &e.ActualCost, &e.EstimateAtCompletion, &e.ScheduleVariance, &e.CostVariance} {
		*sum = request.Round(*sum, 2)
	}
	return &e
}

// ownCost leaves out that of the steps within a row.
func (a *activity) ownCost() float64 {
	if a.Summary != nil {
		return codec.Or(a.source.Cost, 0)
	}
	return codec.Or(a.Cost, 0)
}

// shareBefore returns the part of an activity's work that lies before a point.
func (v *View) shareBefore(a *activity, point model.Time) float64 {
	switch {
	case a.end <= point:
		return 1
	case a.start >= point:
		return 0
	}
	var before, all model.Time
	hours := v.hours(a)
	for _, s := range v.clock.Stretches(a.Row, a.elapsed()) {
		before, all = before+max(0, hours.Work(s.Start, min(s.End, point))), all+hours.Work(s.Start, s.End)
	}
	return float64(before) / float64(max(all, 1))
}
