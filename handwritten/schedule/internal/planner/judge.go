package planner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// trialWork is what the solver may spend on one of many plans that are compared.
const trialWork = solver.QuickWork / 4

// judge tries the plans that htn proposes in time, within a budget of work, and keeps the best.
type judge struct {
	*run
	allowed solver.Work
	err     error

	best *decision
	// leading is how many numbers of a rank come before the user's order of methods.
	leading int
	// target is the end before which a revision gains nothing: that of its first timetable, whose steps are in the old order.
	target model.Time
	// thorough is the work for the next whole plan, if that is to get more than a trial's.
	thorough solver.Work

	// refused is why the plan that came nearest, by excess, could not be scheduled.
	refused *Failure
	nearest *request.Network
	excess  int64
}

// newJudge puts deadlines and due dates before the order of methods, and an objective too if the
// request names one. A replan that only reports progress does not change methods for that.
func (r *run) newJudge() *judge {
	j, base := &judge{run: r, allowed: r.budget.spent + r.budget.trials, leading: 2}, &r.project.Base
	if events := r.project.Revision; len(base.Objective) > 0 && (events == nil || events.Edited || events.Compact) {
		j.leading += len(base.Objective) + 1
	} else if base.Goals()[0] == model.Lateness {
		j.leading++
	}
	return j
}

// rank orders plans, least first: by missed deadlines, then as the solver does, then by how
// many activities move, with the methods chosen put in after the leading numbers.
func (j *judge) rank(n *request.Network, t *timetable) []float64 {
	var cost, moved float64
	for i := range n.Steps {
		if step := &n.Steps[i]; len(step.Work.Modes) == 1 && step.Work.Modes[0].Cost == 0 {
			cost += codec.Or(step.Work.Source.Cost, 0) // that of an activity made of steps, which the model lacks
		}
	}
	for i := range n.Problem.Activities {
		if previous := n.Problem.Activities[i].Previous; previous.Set && previous.Time != t.Starts[i] {
			moved++
		}
	}
	measures := [...]float64{
		model.Lateness: float64(t.Lateness), model.Makespan: float64(max(t.Finish, j.target)), model.Cost: request.Round(t.Cost+cost, 6),
		model.SetupTime: float64(t.SetupTime), model.PeakLoad: float64(t.PeakLoad),
	}
	rank := []float64{float64(t.Overdue), float64(lateness(n, t)[1])}
	for _, goal := range slices.Concat(n.Problem.Goals(), []model.Goal{model.Lateness, model.Makespan}) {
		rank = append(rank, measures[goal])
	}
	return append(slices.Insert(rank, j.leading, n.Plan.Choices...), moved)
}

// search judges the plans of one search, which ends by a deadline at the latest.
func (j *judge) search(ctx context.Context, deadline time.Time, problem htn.Problem, strategy htn.Strategy) htn.Outcome {
	limited, cancel := until(ctx, deadline)
	defer cancel()
	outcome := htn.Search(limited, &problem, strategy, func(plan *htn.Plan) (verdict htn.Verdict) {
		if j.err == nil {
			verdict, j.err = j.judge(limited, plan)
		}
		verdict.Spent = j.budget.spent > j.allowed || j.err != nil
		return verdict
	})
	j.err = cmp.Or(j.err, ctx.Err())
	return outcome
}

func (j *judge) judge(ctx context.Context, plan *htn.Plan) (htn.Verdict, error) {
	n, err := j.lay(plan)
	if n == nil {
		return htn.Verdict{}, err
	}
	j.budget.spent += 4 * passWork * solver.Work(len(n.Steps)+len(n.Problem.Links)+16)
	if failure, failed := errors.AsType[*Failure](err); failed {
		j.refuse(n, failure, &model.Fault{})
		return htn.Verdict{Proved: true}, nil
	}
	weigh := j.weigh
	if plan.Partial {
		weigh = j.bound
	}
	t, accepted, err := weigh(ctx, n)
	if err == nil && !accepted && !t.Found() {
		j.refuse(n, j.whyNot(n, &t), t.Fault)
	}
	return htn.Verdict{Accepted: accepted, Proved: (t.Status == solver.Infeasible || t.Status == solver.Optimal) && !n.Narrowed}, err
}

// weigh looks briefly for the times of a whole plan, and for longer before it gives the first up without proof.
func (j *judge) weigh(ctx context.Context, n *request.Network) (t timetable, feasible bool, err error) {
	alone := j.best == nil && j.thorough == 0 && !n.Plan.OrdersFluents() && !j.soft
	t, err = j.try(ctx, n, solver.Options{Work: max(trialWork, j.thorough), FirstPlan: alone})
	if err == nil && t.Status == solver.Unknown && j.best == nil {
		t, err = j.try(ctx, n, solver.Options{Work: j.budget.trials / 3, FirstPlan: true})
	}
	if !t.Found() {
		return t, false, err
	}
	if events := j.project.Revision; events != nil && !events.Compact && j.best == nil {
		j.target = aim(n, t.Finish).Time
	}
	if rank := j.rank(n, &t); j.best == nil || slices.Compare(rank, j.best.rank) < 0 {
		j.best = &decision{network: n, trial: &t, rank: rank}
	}
	j.thorough = 0
	return t, true, err
}

// bound reports whether a partial plan may have a completion that is feasible, and better than the best.
func (j *judge) bound(ctx context.Context, n *request.Network) (t timetable, hopeful bool, err error) {
	open := false
	for _, step := range n.Plan.Steps {
		open = open || step.Open
	}
	if open {
		j.relax(n)
	}
	for _, firstPlan := range []bool{true, false} {
		t, err = j.try(ctx, n, solver.Options{Work: trialWork, FirstPlan: firstPlan})
		hopeful = t.Status == solver.Unknown || t.Found() && (j.best == nil || slices.Compare(j.rank(n, &t), j.best.rank) < 0)
		if hopeful || t.Status != solver.Feasible {
			break
		}
	}
	return t, hopeful, err
}

func (j *judge) try(ctx context.Context, n *request.Network, options solver.Options) (timetable, error) {
	options.SkipExplanation = j.refused != nil || j.best != nil
	t, err := j.time(ctx, n, options, j.soft)
	j.budget.spent += t.Effort
	return t, err
}

func (j *judge) refuse(n *request.Network, failure *Failure, fault *model.Fault) {
	if j.best != nil {
		return
	}
	j.trace.Note("planning", "backtracking: %.200s", failure.Reason)
	if j.refused == nil || fault != nil && fault.Excess > 0 && fault.Excess < j.excess {
		if j.refused, j.nearest = failure, n; fault != nil {
			j.excess = fault.Excess
		}
	}
}
