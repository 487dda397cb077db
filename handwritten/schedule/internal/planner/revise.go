package planner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/schedule/internal/check"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// revision shares a budget among several solves. After one that fails, the rest find nothing.
type revision struct {
	ctx     context.Context
	network *request.Network
	// hard has deadlines that must be kept, and soft the same as due dates. Every timetable is evaluated on soft.
	hard, soft model.Problem
	options    solver.Options
	began      time.Time
	spent      solver.Work
	err        error
}

// revise moves as little of the previous plan as it can.
//
// Its yardstick is the push: the previous plan with work put off, in its old order,
// only as far as it must be, and new work fitted around it. The answer is the least
// late plan, which ends no later than the push and then has the least movement. It
// starts nothing sooner than before, unless that makes it less late.
func revise(ctx context.Context, n *request.Network, options solver.Options, mayMiss bool) (timetable, error) {
	r := &revision{ctx: ctx, network: n, hard: n.Problem, soft: n.Softened(), options: options, began: time.Now()}
	if r.err = r.soft.Validate(); r.err != nil {
		return timetable{}, r.err
	}
	r.options.Work = cmp.Or(options.Work, solver.DefaultWork)
	r.hard.Projects, r.soft.Projects = excused(n, r.hard.Projects), excused(n, r.soft.Projects)
	if !n.Project.Revision.Compact {
		r.hard.Target = aim(n, 0)
		r.soft.Target = r.hard.Target
	}
	t := r.choose(mayMiss)
	t.Effort = r.spent
	return t, r.err
}

// aim returns the target of a revision that may end as late as end, or as the previous plan, if the deadline allows.
func aim(n *request.Network, end model.Time) model.Limit {
	if end = max(end, n.Project.PreviousEnd()); n.Problem.Deadline.Set {
		end = min(end, n.Problem.Deadline.Time)
	}
	return model.At(end)
}

// settledEnd returns the end of an activity that has begun and cannot move, or 0.
func settledEnd(n *request.Network, activity int) model.Time {
	if progress := n.Step(activity).Progress; progress != nil && !n.Problem.TimingOf(activity).Waits {
		return progress.End
	}
	return 0
}

// excused moves each due date to where work that has begun puts it anyway, so that a plan that can do no better counts as on time.
func excused(n *request.Network, projects []model.Project) []model.Project {
	projects = slices.Clone(projects)
	for g := range projects {
		for _, i := range projects[g].Activities {
			if end := settledEnd(n, i); end > 0 {
				projects[g].Due = max(projects[g].Due, end)
			}
		}
	}
	return projects
}

func (r *revision) choose(mayMiss bool) timetable {
	n, events := r.network, r.network.Project.Revision
	pushed, unmoved := r.push()
	// If a call only reports progress, none of it early, nothing could make the plan less late than it was.
	accepted := !events.Compact && !events.Edited && !n.Project.EndsEarly() && pushed.Found() && r.isNoLaterThanBefore(&pushed) && (mayMiss || !misses(r.network, &pushed))
	pushed.accepted, pushed.impossible = accepted, accepted && codec.Or(events.Previous.Result.Analysis.LatenessProved, false)
	if unmoved && (accepted || !events.Compact && r.isOnTime(&pushed) && (!events.Edited || len(n.Problem.Objective) == 0)) {
		return pushed
	}
	if accepted {
		// A second search might find a plan a shade less late, but by moving everything.
		held := r.solveHeld(r.content(&pushed), r.share(1), &pushed)
		if held.accepted, held.impossible = true, pushed.impossible; held.Found() {
			return held
		}
	}
	problem, witness := r.hard, pushed
	if !pushed.Found() || misses(r.network, &pushed) {
		// This is the search of a first plan, so it keeps every deadline that one would.
		options := r.options
		options.FirstPlan, options.SkipExplanation = true, options.SkipExplanation || mayMiss
		if witness = r.solve(r.ctx, blind(r.hard), options); !witness.Found() && !mayMiss {
			return witness
		} else if !witness.Found() {
			problem = r.soft
		}
	}
	t := r.improve(problem, &pushed, &witness)
	t.impossible = witness.Status == solver.Infeasible
	return t
}

// improve searches from the push, which may not be valid, and from a witness that the deadlines can be kept, which may not have been found.
func (r *revision) improve(problem model.Problem, pushed, witness *timetable) timetable {
	var held timetable
	if !r.network.Project.Revision.Compact {
		options := r.share(4)
		if problem.Target = aim(r.network, pushed.Finish); r.isOnTime(pushed) {
			options = r.share(1)
		}
		if held = r.solveHeld(problem, options, pushed); r.isOnTime(&held) {
			return held
		}
	}
	free := *witness
	if !r.isOnTime(&free) || !problem.Target.Set {
		free = r.solveFree(problem, &held, witness, pushed)
	}
	switch {
	case held.Found() && (!free.Found() || slices.Compare(r.lateness(&free), r.lateness(&held)) >= 0):
		return held
	case !free.Found():
		return free
	}
	options := r.share(1)
	options.Work, options.WarmStart = max(options.Work, r.options.Work/3), &free.Solution
	steadied := r.solve(r.ctx, problem, options)
	if !steadied.Found() || problem.Compare(steadied.Score, free.Score) > 0 {
		return free
	}
	if steadied.LowerBound = max(steadied.LowerBound, free.LowerBound); free.Status == solver.Optimal && !problem.Target.Set {
		steadied.Status = solver.Optimal
	}
	return steadied
}

// blind returns a problem that knows nothing of the previous plan.
func blind(p model.Problem) model.Problem {
	p.Target, p.Activities = model.Limit{}, slices.Clone(p.Activities)
	for i := range p.Activities {
		p.Activities[i].Previous, p.Activities[i].PreviousMode, p.Activities[i].PreviousCrew = model.Limit{}, 0, nil
	}
	return p
}

// solveFree searches as for a first plan, from the first of some timetables that was found.
func (r *revision) solveFree(problem model.Problem, starts ...*timetable) timetable {
	free, options := blind(problem), r.share(1)
	free.Target, options.Progress, options.TimeLimit = problem.Target, nil, options.TimeLimit*4/5
	if k := slices.IndexFunc(starts, (*timetable).Found); k >= 0 {
		options.WarmStart = &starts[k].Solution
	}
	ctx := r.ctx
	if deadline, set := ctx.Deadline(); set {
		// A slow machine still needs some time to move work back.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*9/10)
		defer cancel()
	}
	return r.solve(ctx, free, options)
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

func (r *revision) solve(ctx context.Context, problem model.Problem, options solver.Options) (t timetable) {
	if r.err != nil {
		return t
	}
	if t.Result, r.err = solver.Solve(ctx, &problem, &options); t.Found() {
		t.Evaluation = model.Evaluate(&r.soft, &t.Solution)
	}
	r.spent += t.Effort
	return t
}

// solveHeld searches from the push, and starts nothing before its previous start.
// What that proves does not hold of the network, so the lower bound is the push's.
func (r *revision) solveHeld(problem model.Problem, options solver.Options, pushed *timetable) timetable {
	problem.Activities = slices.Clone(problem.Activities)
	for i := range problem.Activities {
		if a := &problem.Activities[i]; a.Previous.Set {
			a.Release = max(a.Release, a.Previous.Time)
		}
	}
	if options.SkipExplanation = true; pushed.Found() {
		options.WarmStart = &pushed.Solution
	}
	t := r.solve(r.ctx, problem, options)
	if t.LowerBound = pushed.LowerBound; t.Found() {
		t.Status = solver.Feasible
	}
	return t
}

// overrun is by how much a timetable misses the plan's deadline, beyond what work that has begun makes certain.
func overrun(n *request.Network, t *timetable) model.Time {
	deadline := n.Problem.Deadline
	if !deadline.Set {
		return 0
	}
	for i := range t.Ends {
		deadline.Time = max(deadline.Time, settledEnd(n, i))
	}
	return max(0, t.Finish-deadline.Time)
}

func misses(n *request.Network, t *timetable) bool { return t.Overdue > 0 || overrun(n, t) > 0 }

// lateness is by how much a timetable misses the deadlines of activities, that of the plan, and the due dates.
func (r *revision) lateness(t *timetable) []int64 {
	if !slices.Contains(r.hard.Goals(), model.Lateness) {
		return []int64{t.Overdue, overrun(r.network, t), 0}
	}
	return []int64{t.Overdue, overrun(r.network, t), t.Lateness}
}

func (r *revision) isOnTime(t *timetable) bool { return t.Found() && slices.Max(r.lateness(t)) == 0 }

// isNoLaterThanBefore reports whether a timetable misses each due date and deadline by no more than the previous plan did.
func (r *revision) isNoLaterThanBefore(t *timetable) bool {
	n := r.network
	if r.isOnTime(t) {
		return true
	}
	before := make([]model.Time, len(n.Leaves))
	for i := range before {
		if row := n.Project.Revision.Row(n.ID(i)); row != nil && !n.Work(i).Hidden {
			_, before[i] = n.Project.Clock.Times(row)
		}
	}
	later := slices.ContainsFunc(r.soft.Projects, func(p model.Project) bool { return p.Finish(t.Ends) > p.Finish(before) })
	return !later && (overrun(n, t) == 0 || t.Finish <= slices.Max(before))
}

// content returns the problem for which a timetable's end and lateness are good enough, and nothing else counts but movement.
func (r *revision) content(t *timetable) model.Problem {
	eased := r.hard
	if misses(r.network, t) {
		eased = r.soft
	}
	eased.Projects, eased.Target = slices.Clone(eased.Projects), model.At(max(eased.Target.Time, t.Finish))
	for g := range eased.Projects {
		eased.Projects[g].Due = eased.Projects[g].Finish(t.Ends)
	}
	return eased
}

// push puts work off in its old order, past deadlines if it must. Unmoved reports that none had to be.
func (r *revision) push() (t timetable, unmoved bool) {
	n := r.network
	if s := n.Unmoved(); s != nil && check.Solution(&r.soft, s) == nil {
		t.Status, t.Solution, t.Evaluation = solver.Feasible, *s, model.Evaluate(&r.soft, s)
		return t, true
	}
	problem, options := r.hard, solver.Options{Order: pushOrder(n), SkipExplanation: true}
	// It is one pass, and the plan to fall back on, so the clock does not end it.
	if t = r.solve(context.WithoutCancel(r.ctx), problem, options); !t.Found() {
		problem.DropDeadlines()
		t = r.solve(context.WithoutCancel(r.ctx), problem, options)
	}
	isNew := func(a model.Activity) bool {
		return !a.Previous.Set && !a.Junction && (a.Timing == nil || !a.Timing.Begun())
	}
	if !t.Found() || !problem.Target.Set || t.Finish <= problem.Target.Time || !slices.ContainsFunc(problem.Activities, isNew) {
		return t, false
	}
	// Search for the best times of new work, with the rest where the push has it.
	problem.Activities = slices.Clone(problem.Activities)
	for i := range problem.Activities {
		if a := &problem.Activities[i]; a.Previous.Set && !problem.TimingOf(i).Begun() {
			a.Release, a.Deadline = max(a.Release, t.Starts[i]), model.At(t.Ends[i])
		}
	}
	options = r.share(2)
	options.WarmStart, options.SkipExplanation = &t.Solution, true
	if filled := r.solve(r.ctx, problem, options); filled.Found() && filled.Finish < t.Finish {
		filled.LowerBound, filled.Status = t.LowerBound, solver.Feasible
		return filled, false
	}
	return t, false
}

// pushOrder ranks the activities by previous start, and then by how little float
// they had. New ones come last, or just before the first old one that follows them.
func pushOrder(n *request.Network) []model.Time {
	count, activities := len(n.Leaves), n.Problem.Activities
	starts, floats, order := slices.Repeat([]model.Time{model.MaxTime}, count), make([]float64, count), make([]int, count)
	for i := range activities {
		if order[i] = i; activities[i].Previous.Set {
			starts[i], floats[i] = activities[i].Previous.Time, n.Project.Revision.Row(n.ID(i)).TotalFloat
		}
	}
	before := map[int][]int{}
	for _, link := range n.Problem.Links {
		if !activities[link.From].Previous.Set {
			before[link.To] = append(before[link.To], link.From)
		}
	}
	byStart := func(a, b int) int {
		return cmp.Or(cmp.Compare(starts[a], starts[b]), cmp.Compare(floats[a], floats[b]), a-b)
	}
	slices.SortFunc(order, byStart)
	for _, i := range order {
		for open := []int{i}; len(open) > 0; open = open[1:] {
			for _, from := range before[open[0]] {
				if starts[from] > starts[i] {
					starts[from], open = starts[i], append(open, from)
				}
			}
		}
	}
	slices.SortFunc(order, byStart)
	ranks := make([]model.Time, count)
	for rank, i := range order {
		ranks[i] = model.Time(rank)
	}
	return ranks
}
