// Package instance restates a problem in the form that the searches share: times
// divided by their common factor, links as arcs, and without the modes and
// resources that cannot matter. Activities keep their indexes. See [Compile].
package instance

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
)

// Time counts units of [Instance.Unit] ticks.
type Time = int64

// Never is later than any time in a plan.
const Never Time = 1 << 61

// Instance is a compiled problem. The searches only read it.
type Instance struct {
	Unit       model.Time
	Activities []Activity
	Arcs       []Arc
	// Capacities are of the renewable resources. Budgets are what remains once
	// each activity has had the least that it can take.
	Capacities, Budgets []int64
	Projects            []model.Project
	// Target is a makespan that there is no need to beat.
	Target Time
	// PreviousEnd is where the activities would end if none had moved.
	PreviousEnd Time
	// MoveCost is [model.Problem.MoveCost], in ticks.
	MoveCost model.Time
	// Horizon is a time by which some best plan ends, if there is any plan.
	Horizon Time

	// Head is each activity's earliest start and LatestEnd its latest end. Tail
	// is the least time from its end to that of the plan.
	Head, Tail, LatestEnd []Time
	// Order lists the activities so that arcs run forwards, except within a
	// block: a run of activities that loops join. Block labels them, rising.
	Order, Block []int32
	// Cyclic is set if any block has two activities, MultiMode if any activity
	// has two modes, and Anchored if any has a Previous start.
	Cyclic, MultiMode, Anchored bool
}

// Activity is a [model.Activity] with its limits merged.
type Activity struct {
	Modes             []Mode
	Shortest, Longest Time
	Release           Time
	// Due is the latest end, or Never.
	Due Time
	// Fixed means that it starts at Release.
	Fixed    bool
	Previous model.Limit
	// PreviousMode is -1 if that mode is no longer possible.
	PreviousMode int32
}

// Mode is a way to do an activity. Its uses and costs are above zero.
type Mode struct {
	Duration Time
	// Uses are of Capacities, and Costs of Budgets, in rising order of resource.
	Uses, Costs []Use
	// Source is the mode's index in the problem.
	Source int
	// replaces lists the problem's modes that were dropped in favour of this one.
	replaces []int
}

// Use is an amount of a resource.
type Use struct {
	Resource int
	Amount   int64
}

// Amount returns how much of a resource is in uses.
func Amount(uses []Use, resource int) int64 {
	for _, u := range uses {
		if u.Resource == resource {
			return u.Amount
		}
	}
	return 0
}

// Arc keeps the start or end of To at least Lag after the start or end of From.
// An end is named only if that activity's duration is open.
type Arc struct {
	From, To       int32
	FromEnd, ToEnd bool
	Lag            Time
}

// NewArc returns the arc with each known duration moved into its lag.
func (in *Instance) NewArc(a Arc) Arc {
	if from := &in.Activities[a.From]; a.FromEnd && from.Shortest == from.Longest {
		a.FromEnd, a.Lag = false, a.Lag+from.Shortest
	}
	if to := &in.Activities[a.To]; a.ToEnd && to.Shortest == to.Longest {
		a.ToEnd, a.Lag = false, a.Lag-to.Shortest
	}
	return a
}

// Mirror returns the arc as it is when time runs backwards.
func (in *Instance) Mirror(a Arc) Arc {
	return in.NewArc(Arc{From: a.To, To: a.From, FromEnd: !a.ToEnd, ToEnd: !a.FromEnd, Lag: a.Lag})
}

// Gap returns the distance that the arc needs between starts, given durations.
func (a Arc) Gap(from, to Time) Time {
	gap := a.Lag
	if a.FromEnd {
		gap += from
	}
	if a.ToEnd {
		gap -= to
	}
	return gap
}

// LeastGap returns the distance that an arc needs between starts in any modes.
func (in *Instance) LeastGap(a Arc) Time {
	return a.Gap(in.Activities[a.From].Shortest, in.Activities[a.To].Longest)
}

// Touching lists, for each activity, the arcs that have it at either end.
func (in *Instance) Touching() [][]int32 {
	arcs := make([][]int32, len(in.Activities))
	for k, a := range in.Arcs {
		arcs[a.From], arcs[a.To] = append(arcs[a.From], int32(k)), append(arcs[a.To], int32(k))
	}
	return arcs
}

// Exclusive reports whether two activities cannot overlap in any modes.
func (in *Instance) Exclusive(i, j int, meter *effort.Meter) bool {
	for _, a := range in.Activities[i].Modes {
		for _, b := range in.Activities[j].Modes {
			meter.Add(5 + 4*len(a.Uses))
			if !slices.ContainsFunc(a.Uses, func(u Use) bool { return u.Amount+Amount(b.Uses, u.Resource) > in.Capacities[u.Resource] }) {
				return false
			}
		}
	}
	return true
}

// Cost ranks plans, by its fields in order. Lower is better.
type Cost struct {
	// Violation is by how much deadlines and budgets are missed.
	Violation int64
	Lateness  int64
	Makespan  Time
}

// Compare returns a negative number if c is better than d, and 0 if as good.
func (c Cost) Compare(d Cost) int {
	switch {
	case c.Violation != d.Violation:
		return cmp.Compare(c.Violation, d.Violation)
	case c.Lateness != d.Lateness:
		return cmp.Compare(c.Lateness, d.Lateness)
	}
	return cmp.Compare(c.Makespan, d.Makespan)
}

// Solution is a feasible plan. It is not changed once it is shared.
type Solution struct {
	Starts []Time
	Modes  []int32
	Cost
}

// NewSolution adds its cost to a feasible plan.
func (in *Instance) NewSolution(starts []Time, modes []int32) *Solution {
	s := &Solution{Starts: starts, Modes: modes}
	for i := range starts {
		s.Makespan = max(s.Makespan, in.End(s, i))
	}
	s.Lateness = in.Lateness(func(i int) Time { return in.End(s, i) })
	return s
}

// Mode returns the mode of activity i in s.
func (in *Instance) Mode(s *Solution, i int) *Mode { return &in.Activities[i].Modes[s.Modes[i]] }

// End returns the end of activity i in s.
func (in *Instance) End(s *Solution, i int) Time { return s.Starts[i] + in.Mode(s, i).Duration }

// Finish returns when the last activity of a project ends, or its due date if
// that is later.
func Finish(project model.Project, end func(activity int) Time) Time {
	finish := project.Due
	for _, i := range project.Activities {
		finish = max(finish, end(i))
	}
	return finish
}

// Lateness returns the weighted lateness of the projects.
func (in *Instance) Lateness(end func(activity int) Time) (sum int64) {
	for _, project := range in.Projects {
		sum = AddProduct(sum, project.Weight, Finish(project, end)-project.Due)
	}
	return sum
}

// AddProduct returns sum + a*b, or the greatest int64 if that is less. None of
// the three is negative.
func AddProduct(sum, a, b int64) int64 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if hi != 0 || lo > uint64(math.MaxInt64-sum) {
		return math.MaxInt64
	}
	return sum + int64(lo)
}

// Beats reports whether s is a plan worth having in place of old, which may be nil.
func (in *Instance) Beats(s, old *Solution) bool {
	if s == nil || old == nil {
		return s != nil
	}
	if s.Lateness != old.Lateness {
		return s.Lateness < old.Lateness
	}
	return max(s.Makespan, in.Target) < old.Makespan
}

// Steadier reports whether s costs no more than old and has less movement,
// or as little and moves the end less.
func (in *Instance) Steadier(s, old *Solution) bool {
	if !in.Anchored || s == nil || in.Beats(old, s) {
		return false
	}
	return cmp.Or(cmp.Compare(in.Movement(s), in.Movement(old)), cmp.Compare(max(s.Makespan, in.PreviousEnd), old.Makespan)) < 0
}

// Moved reports whether activity i has left its previous start or mode.
func (in *Instance) Moved(s *Solution, i int) bool {
	a := &in.Activities[i]
	return a.Previous.Set && (s.Starts[i] != a.Previous.Time || s.Modes[i] != a.PreviousMode)
}

// Distance returns how far activity i is from its previous start, which it has.
func (in *Instance) Distance(s *Solution, i int) Time {
	shift := s.Starts[i] - in.Activities[i].Previous.Time
	return max(shift, -shift)
}

// Movement adds up the cost and the distance, in ticks, of each activity that has moved.
func (in *Instance) Movement(s *Solution) (sum int64) {
	for i := range in.Activities {
		if in.Moved(s, i) {
			sum = AddProduct(AddProduct(sum, 1, in.MoveCost), in.Unit, in.Distance(s, i))
		}
	}
	return sum
}

// Plan returns s in the problem's own terms.
func (in *Instance) Plan(s *Solution) model.Plan {
	plan := model.Plan{Starts: make([]model.Time, len(s.Starts)), Modes: make([]int, len(s.Starts))}
	for i, start := range s.Starts {
		plan.Starts[i], plan.Modes[i] = start*in.Unit, in.Mode(s, i).Source
	}
	return plan
}
