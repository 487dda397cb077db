// Package instance restates a problem in the form that the searches share: working
// time in its largest unit, links as arcs, date rules and progress as plain limits,
// and without the modes and resources that cannot matter. Activities keep their
// indexes. See [Compile].
package instance

import (
	"iter"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
)

// Time counts units of working time, from when the first work can start.
type Time = int64

// Never is later than any time in a plan.
const Never Time = 1 << 61

// Instance is a compiled problem. The searches only read it.
type Instance struct {
	axis
	// Activities from Real on are no work. They last from their Release to their Due, and stand for capacity
	// that is missing, or for what cannot move.
	Activities []Activity
	Real       int
	Arcs       []Arc
	// Capacities are of the renewable resources, which Resources describes. Budgets
	// are what remains once each activity has had the least that it can take.
	Capacities, Budgets []int64
	Resources           []Resource
	Machines            []Machine
	Layout
	objective

	// Target is a makespan that there is no need to beat.
	Target Time
	// PreviousEnd is where the activities would end if none had moved.
	PreviousEnd Time
	// MoveCost is [model.Problem.MoveCost], in ticks.
	MoveCost model.Time
	// Horizon is a time by which some best plan ends, if there is any plan.
	Horizon Time
	// Window is how far the calendars are known. A plan that ends later is wrong.
	Window Time

	// Head is each activity's earliest start and LatestEnd its latest end. Tail
	// is the least time from its end to that of the plan.
	Head, Tail, LatestEnd []Time
	// Order lists the activities so that arcs run forwards, except within a
	// block: a run of activities that loops join. Block labels them, rising.
	Order, Block []int32
	// Cyclic is set if any block has two activities, MultiMode if any activity has
	// two modes, and Anchored if any has a Previous start. Calendared is set if any
	// mode or arc has a calendar, Staffed if any mode has Needs, and Cut if any
	// activity is in pieces.
	Cyclic, MultiMode, Anchored, Calendared, Staffed, Cut bool
	// Narrowed is set if the instance has lost some of the problem's solutions, so
	// that nothing that is proved of it holds of the problem.
	Narrowed bool
	// Misjudged is set if it has them all, but may rank them otherwise.
	Misjudged bool

	// Grain divides all the problem's times. It is the Unit, unless an effort that is slowed may end between those.
	Grain model.Time

	// problem is the one that was compiled.
	problem *model.Problem
	// replaced has, by activity and mode of the problem that was dropped, the mode of the problem that took its place.
	replaced map[[2]int]int
	// settled has the start, as a point, of each activity that cannot move.
	settled map[int]model.Time
	// members lists, by resource of the problem, those that are merged into it, and each has the capacity of one.
	members map[int][]int
	each    map[int]int64
}

// IsShiftable reports whether starts and modes alone say if some activities fit
// together, and would wherever in time they were.
func (in *Instance) IsShiftable() bool {
	return !in.Calendared && !in.Staffed && !in.Cut && len(in.Machines) == 0
}

// Activity is a [model.Activity] with its limits merged.
type Activity struct {
	Modes []Mode
	// Shortest and Longest bound the time from its start to its end.
	Shortest, Longest Time
	Release           Time
	// Due is the latest end, or Never.
	Due      Time
	Previous model.Limit
	// PreviousMode is -1 if that mode is no longer possible.
	PreviousMode int32
	// Rank counts the lower priorities that there are.
	Family, Rank int32
	// Leader is the first piece of the work that it is a piece of, or else itself.
	// Pieces have the same mode. Before and After are the next pieces, or -1.
	Leader, Before, After int32
}

// IsPiece reports whether the activity is one of several pieces.
func (a *Activity) IsPiece() bool { return a.Before >= 0 || a.After >= 0 }

// Mode is a way to do an activity. Its uses and costs are above zero.
type Mode struct {
	Load
	// Uses are of Capacities, and Costs of Budgets, in rising order of resource.
	Uses, Costs []Use
	// Price is its part of the [Price] measure or, if it has Needs, that before its crew.
	Price int64
	// Needs is nil unless a crew is yet to be picked. See [Instance.Staff].
	Needs *Needs
	// Source is the mode's index in the problem, and Crew who fills its needs there.
	Source int
	Crew   []model.Assignment
	// slowest is the most working time that it can take, if that may be more than its Duration.
	slowest Time
}

// StartFor returns a time from which the first start that the calendar allows is the first whose work ends no sooner than end.
func (l *Load) StartFor(end Time) Time {
	if c := l.Calendar; c.IsSlowed() {
		return c.Finish(c.Index(end-1) + 1 - c.Effort(l.Duration))
	}
	if l.Calendar == nil || l.Duration <= 1 {
		return end - l.Duration
	}
	start, _ := l.Calendar.SpanBack(end-1, l.Duration-1)
	return start
}

// LatestStart returns the last time at which the work can start, no later than start, to be done by end.
func (l *Load) LatestStart(start, end Time) Time {
	if l.Calendar == nil {
		return min(start, end-l.Duration)
	}
	if l.Duration == 0 {
		start = min(start, end)
	} else {
		latest, _ := l.Calendar.SpanBack(end, l.Duration)
		start = min(start, latest)
	}
	start, _ = l.Calendar.Hours().SpanBack(start+1, 1)
	return start
}

// Use is an amount of a resource.
type Use = model.Demand

// Resource is what there is to know of a renewable resource besides its capacity.
type Resource struct {
	// Source is its index in the problem, or -1 for a pool: the sum of some others,
	// which tells how many of them are left before it is known who does what.
	Source int
	// Scale is the amount in the problem that 1 stands for, or 0 for a second limit on Source: see [compiler.addLimits].
	Scale int64
	// Machine is its index in Machines, or -1.
	Machine int32
	// Held is what work that cannot move has of it, if peaks count.
	Held []model.Hold
	// kept is set if it matters even where there is enough of it.
	kept bool
}

// Arc keeps the start or end of To at least Lag after the start or end of From.
// An end need be named only if that activity's duration is open.
type Arc struct {
	From, To       int32
	FromEnd, ToEnd bool
	// Opening, Lag and Calendar are as in a [Shift].
	Opening  bool
	Lag      Time
	Calendar *Calendar
}

// Shift returns the map from the time that the arc leaves to the earliest that it enters.
func (a *Arc) Shift() Shift {
	return Shift{In: a.Calendar, Out: a.Calendar, Lag: a.Lag, Opening: a.Opening}
}

// Earliest applies the arc's map.
func (a *Arc) Earliest(from Time) Time {
	if a.Calendar == nil {
		return from + a.Lag
	}
	shift := a.Shift()
	return shift.At(from)
}

// Latest returns the last time at which the arc can leave, to enter by to.
func (a *Arc) Latest(to Time) Time {
	if a.Calendar == nil {
		return to - a.Lag
	}
	shift := a.Shift()
	return shift.Least(to+1) - 1
}

// NewArc returns the arc with each known duration moved into its lag, unless it has a calendar.
func (in *Instance) NewArc(a Arc) Arc {
	if from := &in.Activities[a.From]; a.FromEnd && a.Calendar == nil && from.Shortest == from.Longest {
		a.FromEnd, a.Lag = false, a.Lag+from.Shortest
	}
	if to := &in.Activities[a.To]; a.ToEnd && a.Calendar == nil && to.Shortest == to.Longest {
		a.ToEnd, a.Lag = false, a.Lag-to.Shortest
	}
	return a
}

// Mirror returns the arc as it is when time runs backwards. Its calendar is still the forward one.
func (in *Instance) Mirror(a Arc) Arc {
	a.From, a.To, a.FromEnd, a.ToEnd = a.To, a.From, !a.ToEnd, !a.FromEnd
	return in.NewArc(a)
}

// Gap returns the least distance that the arc needs between starts, given the time that each activity takes.
func (a *Arc) Gap(from, to Time) Time {
	gap := a.Calendar.Least(a.Lag)
	if a.FromEnd {
		gap += from
	}
	if a.ToEnd {
		gap -= to
	}
	return gap
}

// LeastGap returns the distance that an arc needs between starts in any modes, and at any time.
func (in *Instance) LeastGap(a Arc) Time {
	return a.Gap(in.Activities[a.From].Shortest, in.Activities[a.To].Longest)
}

// EachMode yields every mode, with its activity.
func (in *Instance) EachMode(yield func(int, *Mode) bool) {
	for i := range in.Activities {
		for m := range in.Activities[i].Modes {
			if !yield(i, &in.Activities[i].Modes[m]) {
				return
			}
		}
	}
}

// Group puts what some pairs yield into a list for each key below count. It runs through them twice, to allocate once.
func Group[T any](count int, pairs iter.Seq2[int32, T]) [][]T {
	sizes, total := make([]int32, count), 0
	for key := range pairs {
		sizes[key], total = sizes[key]+1, total+1
	}
	lists, store := make([][]T, count), make([]T, total)
	for key, size := range sizes {
		lists[key], store = store[:0:size], store[size:]
	}
	for key, item := range pairs {
		lists[key] = append(lists[key], item)
	}
	return lists
}

// Touching lists, for each activity, the arcs that have it at either end.
func (in *Instance) Touching(arcs []Arc) [][]int32 {
	return Group(len(in.Activities), func(yield func(int32, int32) bool) {
		for k := 0; k < len(arcs) && yield(arcs[k].From, int32(k)) && yield(arcs[k].To, int32(k)); k++ {
		}
	})
}

// Users lists, for each of count resources, the activities that might use it.
func (in *Instance) Users(count int, uses func(*Mode) []Use) [][]int32 {
	users := make([][]int32, count)
	for i, mode := range in.EachMode {
		for _, u := range uses(mode) {
			if list := users[u.Resource]; len(list) == 0 || list[len(list)-1] != int32(i) {
				users[u.Resource] = append(list, int32(i))
			}
		}
	}
	return users
}

// Exclusive reports whether two activities cannot overlap in any modes.
func (in *Instance) Exclusive(i, j int, meter *effort.Meter) bool {
	for m := range in.Activities[i].Modes {
		for k := range in.Activities[j].Modes {
			a, b := in.Activities[i].Modes[m].Uses, in.Activities[j].Modes[k].Uses
			meter.Add(5 + 4*len(a))
			if !slices.ContainsFunc(a, func(u Use) bool { return u.Amount+model.Amount(b, u.Resource) > in.Capacities[u.Resource] }) {
				return false
			}
		}
	}
	return true
}
