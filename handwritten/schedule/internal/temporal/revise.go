package temporal

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// revise moves as little of the previous plan as it can.
//
// Its yardstick is the push: the previous plan with work put off, in its old order,
// only as far as it must be, and new work fitted around it. The answer is the least
// late plan, which ends no later than the push and then has the least movement. It
// starts nothing sooner than before, unless that makes it less late.
func revise(ctx context.Context, n *network.Network, options solver.Options) (Timetable, error) {
	r := &revision{ctx: ctx, options: options, began: time.Now()}
	r.options.Work = cmp.Or(options.Work, solver.DefaultWork)
	t := r.choose(n)
	t.Work = r.spent
	return t, r.err
}

// revision shares a budget among several solves. After one that fails, the rest find nothing.
type revision struct {
	ctx     context.Context
	options solver.Options
	began   time.Time
	spent   solver.Work
	err     error
}

func (r *revision) choose(n *network.Network) Timetable {
	pushed, kept := r.push(n)
	if kept && n.NoGain && isNoLaterThanBefore(n, &pushed) {
		// A second search might find a plan a shade less late, but by moving everything.
		if t := r.solveHeld(content(n, &pushed), r.share(1), &pushed); Found(&t) {
			t.Lateness = pushed.Lateness
			return t
		}
	}
	aimed, options := *n, r.share(4)
	if aimed.Base.Target = n.Aim(End(&pushed)); kept && isOnTime(n, &pushed) {
		options = r.share(1)
	}
	held := r.solveHeld(&aimed, options, &pushed)
	if Found(&held) && isOnTime(n, &held) {
		return held
	}
	free := r.solveFree(&aimed, &held)
	switch {
	case Found(&held) && !isLessLate(n, &free, &held):
		return held
	case !Found(&free):
		return free
	}
	options = r.share(1)
	options.Work, options.WarmStart = max(options.Work, r.options.Work/3), &free.Plan
	if steadied := r.solve(&aimed, options); Found(&steadied) && !isLessLate(n, &free, &steadied) {
		return steadied
	}
	return free
}

// solveFree searches as for a first plan, blind to the previous starts and with a first
// plan's work: with less, a revision would miss deadlines that planning anew keeps.
func (r *revision) solveFree(n *network.Network, held *Timetable) Timetable {
	free := *n
	free.Base.Activities = slices.Clone(n.Base.Activities)
	for i := range free.Base.Activities {
		free.Base.Activities[i].Previous, free.Base.Activities[i].PreviousMode = model.Limit{}, 0
	}
	options := r.share(1)
	options.Work, options.TimeLimit = min(r.options.Work*5/4, solver.DefaultWork), options.TimeLimit*4/5
	if options.Progress = nil; Found(held) {
		options.WarmStart = &held.Plan
	}
	ctx := r.ctx
	if deadline, set := ctx.Deadline(); set {
		// A slow machine still needs some time to move work back.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*9/10)
		defer cancel()
	}
	return r.solveIn(ctx, &free, options)
}

// share returns the options for one of so many parts of the budget that is left.
func (r *revision) share(parts int64) solver.Options {
	options := r.options
	options.Work = max(options.Work-r.spent, options.Work/6)/solver.Work(parts) + 1
	if options.TimeLimit > 0 {
		options.TimeLimit = max((options.TimeLimit-time.Since(r.began))/time.Duration(parts), time.Millisecond)
	}
	if parts > 1 {
		options.Progress = nil
	}
	return options
}

func (r *revision) solve(n *network.Network, options solver.Options) Timetable {
	return r.solveIn(r.ctx, n, options)
}

func (r *revision) solveIn(ctx context.Context, n *network.Network, options solver.Options) (t Timetable) {
	if r.err == nil {
		t, r.err = solve(ctx, n, &options)
		r.spent += t.Work
	}
	return t
}

// solveHeld searches from the push, and starts nothing before its previous start.
// What that proves does not hold of the network, so the lower bound is the push's.
func (r *revision) solveHeld(n *network.Network, options solver.Options, pushed *Timetable) Timetable {
	held := *n
	held.Base.Activities = slices.Clone(n.Base.Activities)
	for i := range held.Base.Activities {
		if a := &held.Base.Activities[i]; a.Previous.Set {
			a.Release = max(a.Release, a.Previous.Time)
		}
	}
	if options.SkipExplanation = true; Found(pushed) {
		options.WarmStart = &pushed.Plan
	}
	t := r.solve(&held, options)
	if t.LowerBound = pushed.LowerBound; Found(&t) {
		t.Status = solver.Feasible
	}
	return t
}

// lateness is that of the projects and activities, and then the plan's own.
func lateness(n *network.Network, t *Timetable) []int64 {
	if deadline := n.Project.Deadline; deadline.Set {
		return []int64{t.Lateness, max(End(t)-deadline.Time, 0)}
	}
	return []int64{t.Lateness, 0}
}

// isLessLate reports whether a has times, and is less late than b.
func isLessLate(n *network.Network, a, b *Timetable) bool {
	return Found(a) && slices.Compare(lateness(n, a), lateness(n, b)) < 0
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
