package network

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// pin fixes work that has begun. What is over holds no renewable resource.
func (b *builder) pin(actual *compile.Actual) (model.Activity, *dated.Timing) {
	activity := model.Activity{Modes: []model.Mode{actual.Mode}}
	if actual.Remaining == 0 || actual.Done {
		activity.Modes = b.budgetsOnly(activity.Modes)
	}
	if b.Project.Dated == nil {
		activity.Fixed = model.At(actual.Start)
		return activity, nil
	}
	timing := &dated.Timing{ActualStart: model.At(actual.Start)}
	if actual.Done || actual.Remaining == 0 {
		timing.ActualEnd = model.At(actual.End)
	} else {
		timing.Remaining, timing.Resume = model.At(actual.Remaining), b.Project.Now
	}
	return activity, timing
}

// standsIn reports whether a hidden milestone is all that dates the row that it is part of.
func (b *builder) standsIn(step int) bool {
	hasRow := func(s htn.Step) bool { return s.Action != nil || s.Item != nil && !b.Project.Works[s.Item.Ref].Hidden }
	if b.filled == nil {
		b.filled = make([]bool, len(b.Steps))
		for i, s := range slices.Backward(b.Plan.Steps) {
			if s.Parent >= 0 && (b.filled[i] || hasRow(s)) {
				b.filled[s.Parent] = true
			}
		}
	}
	for step >= 0 && !hasRow(b.Plan.Steps[step]) {
		step = b.Plan.Steps[step].Parent
	}
	return step >= 0 && !b.filled[step]
}

// fromNow frees work not yet begun from dates that would hold it in the past.
func (b *builder) fromNow(timing *dated.Timing, previous model.Limit) *dated.Timing {
	if timing == nil {
		return nil
	}
	freed := *timing
	past := func(limit model.Limit) bool { return limit.Set && limit.Time < b.Project.Now.Time }
	freed.Mandatory, freed.Delay = freed.Mandatory && previous.Set && !past(previous), 0
	freed.ActualStart, freed.ActualEnd, freed.Remaining, freed.Resume = model.Limit{}, model.Limit{}, model.Limit{}, model.Limit{}
	if past(freed.FixedStart) {
		freed.FixedStart, freed.FixedEnd = model.Limit{}, model.Limit{}
	}
	return &freed
}

// remember notes where the previous plan had an activity.
func (b *builder) remember(activity *model.Activity, w *compile.Work) {
	row := b.Project.Previous[w.Source.ID]
	if row == nil {
		return
	}
	start, _ := b.Project.Times(row)
	activity.Previous = model.At(start)
	for m := range w.Modes {
		if mode, assigned := w.Choice(m); int64(mode) == codec.Or(row.Mode, 0) && assigned == codec.Or(row.Assigned, "") {
			activity.PreviousMode = m
			return
		}
	}
}

// lateWeight is how much more a missed deadline counts than the heaviest project's lateness.
const lateWeight = 1000

// Aim returns the target of a revision that may end as late as end, if the plan's deadline allows.
func (n *Network) Aim(end model.Time) model.Limit {
	if end = max(end, n.Base.Target.Time); n.Project.Deadline.Set {
		end = min(end, n.Project.Deadline.Time)
	}
	return model.At(end)
}

// addObjective sets the plan's deadline, and what a revision of it aims for.
func (b *builder) addObjective() {
	project := b.Project
	if len(project.Previous) > 0 && !b.options.Compact {
		var end model.Time
		for _, row := range project.Previous {
			_, rowEnd := project.Times(row)
			end = max(end, rowEnd)
		}
		b.Base.Target = b.Aim(end)
	}
	if !b.options.Soft {
		b.Base.Deadline = project.Deadline
		return
	}
	weight := int64(1)
	for _, p := range b.Base.Projects {
		weight = max(weight, p.Weight*lateWeight)
	}
	due := map[int][]int{}
	var all []int
	for activity, i := range b.Leaves {
		all = append(all, activity)
		for ; i >= 0; i = b.Plan.Steps[i].Parent {
			if b.Steps[i].Work.Deadline.Set {
				due[i] = append(due[i], activity)
			}
		}
	}
	for _, i := range slices.Sorted(maps.Keys(due)) {
		b.Base.Projects = append(b.Base.Projects, model.Project{Activities: due[i], Due: b.Steps[i].Work.Deadline.Time, Weight: weight})
	}
	// On its own the plan's deadline needs no weight: the makespan is minimised anyway.
	if project.Deadline.Set && len(b.Base.Projects) > 0 {
		b.Base.Projects = append(b.Base.Projects, model.Project{Activities: all, Due: project.Deadline.Time, Weight: weight})
	}
}

// excusePast cuts the demands of work begun down to what there is: it has
// happened, even if a capacity has since fallen.
func (b *builder) excusePast() {
	if len(b.Project.Actuals) == 0 {
		return
	}
	var begun []int
	for activity, i := range b.Leaves {
		if b.Steps[i].Actual != nil {
			begun = append(begun, activity)
		}
	}
	// Those that end last keep their demands, so that nothing is freed too soon.
	end := func(activity int) model.Time { return b.Steps[b.Leaves[activity]].Actual.End }
	slices.SortStableFunc(begun, func(x, y int) int { return cmp.Compare(end(y), end(x)) })
	taken := make([]int64, len(b.Base.Resources))
	for _, activity := range begun {
		mode := &b.Base.Activities[activity].Modes[0]
		mode.Demands = slices.Clone(mode.Demands)
		for k := range mode.Demands {
			d := &mode.Demands[k]
			d.Amount = min(d.Amount, b.Base.Resources[d.Resource].Capacity-taken[d.Resource])
			taken[d.Resource] += d.Amount
		}
	}
}
