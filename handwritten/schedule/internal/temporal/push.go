package temporal

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// push puts work off in its old order, past deadlines if it must. Kept reports that it keeps them.
func (r *revision) push(n *network.Network) (t Timetable, kept bool) {
	pushing, options := *n, solver.Options{Order: pushOrder(n), SkipExplanation: true}
	t = r.solve(&pushing, options)
	if kept = Found(&t); !kept {
		pushing.Base.DropDeadlines()
		t = r.solve(&pushing, options)
	}
	if Found(&t) && End(&t) > n.Base.Target.Time && hasNewWork(n) {
		t = r.fill(pushing, &t)
	}
	return t, kept
}

func hasNewWork(n *network.Network) bool {
	for i, step := range n.Leaves {
		if !n.Base.Activities[i].Previous.Set && n.Steps[step].Actual == nil && !n.Work(i).Hidden {
			return true
		}
	}
	return false
}

// fill searches for the best times of new work, with the rest where the push has it.
func (r *revision) fill(n network.Network, pushed *Timetable) Timetable {
	n.Base.Activities = slices.Clone(n.Base.Activities)
	for i := range n.Base.Activities {
		if a := &n.Base.Activities[i]; a.Previous.Set {
			a.Fixed = model.At(pushed.Plan.Starts[i])
		}
	}
	options := r.share(2)
	options.WarmStart, options.SkipExplanation = &pushed.Plan, true
	t := r.solve(&n, options)
	if t.LowerBound = pushed.LowerBound; !Found(&t) || End(&t) >= End(pushed) {
		return *pushed
	}
	return t
}

// pushOrder ranks the activities by previous start, and then by how little float
// they had. New ones come last, or just before the first old one that follows them.
func pushOrder(n *network.Network) []model.Time {
	count := len(n.Leaves)
	starts, floats := slices.Repeat([]model.Time{model.MaxTime}, count), make([]float64, count)
	for i := range n.Base.Activities {
		if a := &n.Base.Activities[i]; a.Previous.Set {
			starts[i], floats[i] = a.Previous.Time, n.Project.Previous[n.ID(i)].TotalFloat
		}
	}
	var arcs []stn.Arc
	for _, link := range n.Base.Links {
		if !n.Base.Activities[link.From].Previous.Set {
			arcs = append(arcs, stn.Arc{From: link.From, To: link.To})
		}
	}
	starts = stn.New(count, arcs).Latest(starts)
	order, ranks := make([]int, count), make([]model.Time, count)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(starts[a], starts[b]), cmp.Compare(floats[a], floats[b]), a-b)
	})
	for rank, i := range order {
		ranks[i] = model.Time(rank)
	}
	return ranks
}
