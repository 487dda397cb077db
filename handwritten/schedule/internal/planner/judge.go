package planner

import (
	"cmp"
	"context"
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

	best *candidate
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
	j, base := &judge{run: r, allowed: r.spent + r.trials, leading: 2}, &r.project.Base
	if len(base.Objective) > 0 && (r.events == nil || r.events.Edited || r.events.Compact) {
		j.leading += len(base.Objective) + 1
	} else if base.Goals()[0] == model.Lateness {
		j.leading++
	}
	return j
}

// beats ranks a candidate, and reports whether it comes before the best: by missed deadlines, then as the
// solver does, then by how many activities move, with the methods chosen put in after the leading numbers.
func (j *judge) beats(c *candidate) bool {
	cost, moved := c.Cost, 0.0
	for i := range c.Steps {
		if w := c.Steps[i].Work; len(w.Modes) == 1 && w.Modes[0].Cost == 0 {
			cost += codec.Or(w.Source.Cost, 0) // that of an activity made of steps, which the model lacks
		}
		if k := c.Steps[i].Activity; k >= 0 && c.Problem.Activities[k].Previous.Set && c.Problem.Activities[k].Previous.Time != c.Starts[k] {
			moved++
		}
	}
	measures := [...]float64{
		model.Lateness: float64(c.Lateness), model.Makespan: float64(max(c.Finish, j.target)), model.Cost: request.Round(cost, 6),
		model.SetupTime: float64(c.SetupTime), model.PeakLoad: float64(c.PeakLoad),
	}
	c.rank = []float64{float64(c.Overdue), float64(overrun(c.Network, &c.timetable))}
	for _, goal := range slices.Concat(c.Problem.Goals(), []model.Goal{model.Lateness, model.Makespan}) {
		c.rank = append(c.rank, measures[goal])
	}
	c.rank = append(slices.Insert(c.rank, j.leading, c.Plan.Choices...), moved)
	return j.best == nil || slices.Compare(c.rank, j.best.rank) < 0
}

// settled reports whether only earlier methods could make a plan rank before a candidate.
func (j *judge) settled(c *candidate) bool { return slices.Max(c.rank[:j.leading]) == 0 }

// search judges the plans of one search, which ends by a deadline at the latest.
func (j *judge) search(ctx context.Context, deadline time.Time, problem htn.Problem, strategy htn.Strategy) htn.Outcome {
	limited, cancel := until(ctx, deadline)
	defer cancel()
	outcome := htn.Search(limited, &problem, strategy, func(plan *htn.Plan) htn.Verdict {
		// Once there is a plan, another that breaks a rule or a limit is only passed over.
		verdict, err := j.judge(limited, plan)
		if j.best == nil {
			j.err = cmp.Or(j.err, err)
		}
		// A replan that need move nothing stands, though another order might be a shade less late.
		stands := j.best != nil && j.best.accepted && j.best.rank[len(j.best.rank)-1] == 0
		verdict.Spent = j.spent > j.allowed || j.err != nil || stands
		return verdict
	})
	j.err = cmp.Or(j.err, ctx.Err())
	return outcome
}

func (j *judge) judge(ctx context.Context, plan *htn.Plan) (htn.Verdict, error) {
	if j.best != nil && j.settled(j.best) && slices.Compare(plan.Choices, j.best.Plan.Choices) > 0 {
		j.spent += passWork * solver.Work(len(plan.Steps))
		return htn.Verdict{Proved: true}, nil
	}
	n, err := j.lay(plan)
	if n == nil {
		return htn.Verdict{}, err
	}
	j.spent += 4 * passWork * solver.Work(len(n.Steps)+len(n.Problem.Links)+16)
	c, weigh := &candidate{Network: n}, j.weigh
	if failure := failureOf(err); failure != nil {
		j.refuse(c, failure)
		return htn.Verdict{Proved: true}, nil
	} else if plan.Partial {
		weigh = j.bound
	}
	accepted, err := weigh(ctx, c)
	if !accepted {
		j.refuse(c, nil)
	}
	return htn.Verdict{Accepted: accepted, Proved: (c.Status == solver.Infeasible || c.Status == solver.Optimal) && !n.Narrowed}, err
}

// weigh looks briefly for the times of a whole plan, and for longer before it gives the first up without proof.
func (j *judge) weigh(ctx context.Context, c *candidate) (feasible bool, err error) {
	alone := j.best == nil && j.thorough == 0 && !c.Plan.OrdersFluents() && !j.soft
	if err = j.try(ctx, c, max(trialWork, j.thorough), alone); err == nil && c.Status == solver.Unknown && j.best == nil {
		err = j.try(ctx, c, j.trials/3, true)
	}
	if !c.Found() {
		return false, err
	}
	if j.events != nil && !j.events.Compact && j.best == nil {
		j.target = aim(c.Network, c.Finish).Time
	}
	if j.thorough = 0; j.beats(c) {
		j.best = c
	}
	return true, err
}

// bound reports whether a partial plan may have a completion that is feasible, and better than the best.
func (j *judge) bound(ctx context.Context, c *candidate) (hopeful bool, err error) {
	j.relax(c.Network)
	if err = j.try(ctx, c, trialWork, true); c.Status == solver.Feasible && !j.beats(c) {
		err = j.try(ctx, c, trialWork, false)
	}
	return c.Status == solver.Unknown || c.Found() && j.beats(c), err
}

func (j *judge) try(ctx context.Context, c *candidate, work solver.Work, firstPlan bool) error {
	err := j.time(ctx, c, solver.Options{Work: work, FirstPlan: firstPlan, SkipExplanation: j.refused != nil || j.best != nil}, j.soft)
	j.spent += c.Effort
	return err
}

// refuse records why a candidate was turned down. It looks for the reason if the failure is nil.
func (j *judge) refuse(c *candidate, failure *Failure) {
	if j.best != nil {
		return // there will be a plan, so nothing needs explaining
	}
	if failure == nil {
		failure = j.whyNot(c)
	}
	j.note("planning", "backtracking: %.200s", failure.Reason)
	if excess := codec.Or(c.Fault, model.Fault{}).Excess; j.refused == nil || excess > 0 && excess < j.excess {
		j.refused, j.nearest, j.excess = failure, c.Network, excess
	}
}
