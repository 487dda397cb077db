package temporal

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// revise moves as little of the previous plan as it can.
//
// Its yardstick is the push: the previous plan with work put off, in its old order,
// only as far as it must be. The answer is the least late plan, which ends no later
// than the push and then has the least movement. It starts nothing sooner than
// before, unless that makes it less late.
func revise(ctx context.Context, n *network.Network, options solver.Options) (Timetable, error) {
	began := time.Now()
	pushed, kept, err := push(ctx, n)
	if err != nil {
		return pushed, err
	}
	if Found(&pushed) {
		options.WarmStart = &pushed.Plan
	}
	if kept && n.NoGain && isNoLaterThanBefore(n, &pushed) {
		// A second search might find a plan a shade less late, but by moving everything.
		if t, err := solveHeld(ctx, content(n, &pushed), options, &pushed); err != nil || Found(&t) {
			t.Lateness = pushed.Lateness
			return t, err
		}
	}
	aimed, first := *n, options
	aimed.Base.Target, options.Work = n.Aim(End(&pushed)), cmp.Or(options.Work, solver.DefaultWork)
	if !kept || !isOnTime(n, &pushed) {
		first.Work, first.TimeLimit, first.Progress = options.Work/3, options.TimeLimit/3, nil
	}
	held, err := solveHeld(ctx, &aimed, first, &pushed)
	if err != nil || Found(&held) && isOnTime(n, &held) {
		return held, err
	}
	if options.Work = max(options.Work-held.Work, options.Work/6); Found(&held) {
		options.WarmStart = &held.Plan
	}
	if options.TimeLimit > 0 {
		options.TimeLimit = max(options.TimeLimit-time.Since(began), time.Millisecond)
	}
	free, err := solve(ctx, &aimed, &options)
	if free.Work += held.Work; err != nil || !Found(&held) || Found(&free) && slices.Compare(lateness(n, &free), lateness(n, &held)) < 0 {
		return free, err
	}
	held.Work = free.Work
	return held, nil
}

// push puts work off in its old order, past deadlines if it must. Kept reports that it keeps them.
func push(ctx context.Context, n *network.Network) (t Timetable, kept bool, err error) {
	options := &solver.Options{Order: pushOrder(n), SkipExplanation: true}
	if t, err = solve(ctx, n, options); err != nil || Found(&t) {
		return t, true, err
	}
	lifted := *n
	lifted.Base.DropDeadlines()
	t, err = solve(ctx, &lifted, options)
	return t, false, err
}

// solveHeld starts nothing before its previous start. What that proves does not
// hold of the network, so the lower bound is that of the push.
func solveHeld(ctx context.Context, n *network.Network, options solver.Options, pushed *Timetable) (Timetable, error) {
	held := *n
	held.Base.Activities, options.SkipExplanation = slices.Clone(n.Base.Activities), true
	for i := range held.Base.Activities {
		if a := &held.Base.Activities[i]; a.Previous.Set {
			a.Release = max(a.Release, a.Previous.Time)
		}
	}
	t, err := solve(ctx, &held, &options)
	if t.LowerBound, t.Work = pushed.LowerBound, t.Work+pushed.Work; Found(&t) {
		t.Status = solver.Feasible
	}
	return t, err
}

// lateness is that of the projects and activities, and then the plan's own.
func lateness(n *network.Network, t *Timetable) []int64 {
	if deadline := n.Project.Deadline; deadline.Set {
		return []int64{t.Lateness, max(End(t)-deadline.Time, 0)}
	}
	return []int64{t.Lateness, 0}
}

func isOnTime(n *network.Network, t *Timetable) bool { return slices.Max(lateness(n, t)) == 0 }

// isNoLaterThanBefore reports whether a timetable misses each due date and deadline by no more than the previous plan did.
func isNoLaterThanBefore(n *network.Network, t *Timetable) bool {
	before := make([]model.Time, len(n.Leaves))
	for i := range before {
		if row := n.Project.Previous[n.ID(i)]; row != nil && !n.Work(i).Hidden {
			_, before[i] = n.Project.Times(row)
		}
	}
	if slices.ContainsFunc(n.Base.Projects, func(p model.Project) bool { return finish(p, t.Ends) > finish(p, before) }) {
		return false
	}
	return lateness(n, t)[1] == 0 || End(t) <= slices.Max(before)
}

// content returns the network for which a timetable's end and lateness are good enough.
func content(n *network.Network, t *Timetable) *network.Network {
	eased := *n
	eased.Base.Projects, eased.Base.Target = slices.Clone(n.Base.Projects), model.At(max(n.Base.Target.Time, End(t)))
	for g, project := range eased.Base.Projects {
		eased.Base.Projects[g].Due = finish(project, t.Ends)
	}
	return &eased
}

// finish returns the last end in a project, or its due date if that is later.
func finish(project model.Project, ends []model.Time) model.Time {
	last := project.Due
	for _, i := range project.Activities {
		last = max(last, ends[i])
	}
	return last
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
