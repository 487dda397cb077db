package planner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// decision is the steps to be done, and the orders among them.
type decision struct {
	network *request.Network
	// trial is a first timetable, if one was needed to decide.
	trial *timetable
	// exhaustive is set if no other order of the steps is better.
	exhaustive bool
}

// certain reports whether what is proved of the network holds for every order of its steps.
func (d *decision) certain() bool { return d.exhaustive || !hasFluentOrders(d.network.Plan) }

func hasFluentOrders(plan *htn.Plan) bool {
	return slices.ContainsFunc(plan.Orders, func(o htn.Order) bool { return o.Fluent != "" })
}

// lay lays a plan out, and finds the faults that take no search.
func (r *run) lay(plan *htn.Plan) (*request.Network, error) {
	n, err := r.project.Lay(plan, r.loose)
	if err != nil {
		return nil, err
	}
	if faults := cpm.Faults(&n.Problem, r.project.Windows); faults != nil {
		return n, explain(r.analysis, n, faults...)
	}
	return n, nil
}

// checkOutline finds the faults that no choice of methods can repair.
func (r *run) checkOutline() (*request.Network, error) {
	return r.lay(htn.Outline(&r.project.Planning))
}

// decide chooses the steps of a first plan. If trying the methods in their order
// takes too long, it tries them again with the quickest first.
func (r *run) decide(ctx context.Context) (*decision, error) {
	d, spent, err := r.search(ctx)
	if spent && r.preferQuickest(r.project.Planning.Items) {
		r.trace.Note("planning", "out of effort; trying the quickest methods first")
		if d, _, again := r.search(ctx); again == nil {
			r.analysis.Warnings = append(r.analysis.Warnings, "there were too many choices to try the methods in their order, so the quickest were tried first")
			return d, nil
		}
	}
	return d, err
}

// decideAgain chooses the steps of a revised plan: one that keeps its deadlines, or else is least late.
func (r *run) decideAgain(ctx context.Context) (*decision, error) {
	d, _, err := r.search(ctx)
	if failure, failed := errors.AsType[*Failure](err); failed && !r.soft {
		r.trace.Note("execution", "no plan keeps every deadline; looking for the least late")
		r.soft, r.impossible = true, failure.Analysis.Infeasible
		d, _, err = r.search(ctx)
	}
	if err != nil || !r.soft || d.trial == nil || !r.preferQuickest(r.project.Planning.Items) {
		return d, err
	}
	quickest, _, err := r.search(ctx)
	if isFailure(err) || err == nil && quickest.trial != nil && slices.Compare(lateness(quickest.network, quickest.trial), lateness(d.network, d.trial)) >= 0 {
		return d, nil
	}
	return quickest, err
}

func isFailure(err error) bool {
	_, is := errors.AsType[*Failure](err)
	return is
}

// preferQuickest sorts every activity's methods by duration, and reports whether any moved.
func (r *run) preferQuickest(items []*htn.Item) (moved bool) {
	quicker := func(a, b htn.Method) int { return cmp.Compare(r.project.Span(&a), r.project.Span(&b)) }
	for _, item := range items {
		if !slices.IsSortedFunc(item.Methods, quicker) {
			// A plan made earlier points into the old list.
			item.Methods, moved = slices.SortedStableFunc(slices.Values(item.Methods), quicker), true
		}
		for _, method := range item.Methods {
			moved = r.preferQuickest(method.Steps) || moved
		}
	}
	return moved
}

// search has the planning part propose steps, and the temporal part judge them.
// Spent reports that it failed for want of effort.
func (r *run) search(ctx context.Context) (d *decision, spent bool, err error) {
	limited, cancel := until(ctx, r.budget.searchBy)
	defer cancel()
	j := &judge{run: r, ctx: limited, allowed: r.budget.spent + r.budget.trials}
	outcome, err := htn.Search(limited, &r.project.Planning, j.judge)
	if err != nil {
		return nil, false, err
	}
	if outcome.Plan == nil {
		if _, err := r.checkOutline(); err != nil {
			return nil, false, err
		}
		failure := stuck(r.analysis, r.project, outcome, j.refused)
		if j.nearest != nil && !r.project.Now.Set {
			return nil, outcome.Spent, r.advise(ctx, j.nearest, failure)
		}
		return nil, outcome.Spent, failure
	}
	r.noteMethods(outcome.Plan)
	if d = j.best; d == nil || d.network.Plan != outcome.Plan {
		// It was the only plan, and has not been judged.
		d = &decision{}
		if d.network, err = r.lay(outcome.Plan); err != nil {
			return nil, false, err
		}
	}
	d.exhaustive = outcome.Exhaustive
	return d, false, nil
}

func (r *run) noteMethods(plan *htn.Plan) {
	const shown = 100
	noted := 0
	for _, step := range plan.Steps {
		if noted < shown && step.Method != nil && step.Method.Name != "" {
			r.trace.Note("planning", "%q is done by method %q", step.Item.ID, step.Method.Name)
			noted++
		}
	}
	r.trace.Note("planning", "%d steps, with %d orders from methods and fluents", len(plan.Steps), len(plan.Orders))
}

// judge tries proposed plans in time, within a budget of work.
type judge struct {
	*run
	ctx     context.Context
	allowed solver.Work

	best     *decision
	bestCost htn.Cost
	target   model.Time
	// refused is why the plan that came nearest, by excess, could not be scheduled.
	refused *Failure
	nearest *request.Network
	excess  int64
}

func (j *judge) judge(plan *htn.Plan) (verdict htn.Verdict, err error) {
	defer func() { verdict.Spent = j.budget.spent > j.allowed }()
	n, err := j.lay(plan)
	if n == nil {
		return verdict, err
	}
	j.budget.spent += 4 * passWork * solver.Work(len(n.Steps)+len(n.Problem.Links)+16)
	if failure, failed := errors.AsType[*Failure](err); failed {
		j.refuse(n, failure, &model.Fault{})
		return htn.Verdict{Proved: true}, nil
	}
	t, err := j.try(n)
	switch {
	case err != nil:
		return verdict, err
	case plan.Partial && t.Status != solver.Infeasible:
		return htn.Verdict{Feasible: true}, nil
	case !t.Found():
		j.refuse(n, j.whyNot(n, &t), t.Fault)
		return htn.Verdict{Proved: t.Status == solver.Infeasible && !n.Narrowed}, nil
	}
	verdict = htn.Verdict{Feasible: true, Cost: j.cost(n, &t), Proved: t.Status == solver.Optimal}
	if j.best == nil || slices.Compare(verdict.Cost, j.bestCost) < 0 {
		j.best, j.bestCost = &decision{network: n, trial: &t}, verdict.Cost
	}
	return verdict, nil
}

// cost ranks timetables as the solver does. A revision gains nothing by ending
// before its first timetable does, whose steps are in the order of the previous plan.
func (j *judge) cost(n *request.Network, t *timetable) htn.Cost {
	if revision := j.project.Revision; revision != nil && !revision.Compact && j.best == nil {
		j.target = aim(n, t.Finish).Time
	}
	cost := htn.Cost{float64(t.Overdue)}
	for _, goal := range slices.Concat(n.Problem.Goals(), []model.Goal{model.Lateness, model.Makespan}) {
		cost = append(cost, map[model.Goal]float64{
			model.Lateness: float64(t.Lateness), model.Makespan: float64(max(t.Finish, j.target)), model.Cost: request.Round(t.Cost, 6),
			model.SetupTime: float64(t.SetupTime), model.PeakLoad: float64(t.PeakLoad),
		}[goal])
	}
	var moved float64
	for i := range n.Problem.Activities {
		if previous := n.Problem.Activities[i].Previous; previous.Set && previous.Time != t.Starts[i] {
			moved++
		}
	}
	return append(cost, moved)
}

// try looks briefly for times, and for longer before a whole plan is given up without proof.
func (j *judge) try(n *request.Network) (timetable, error) {
	compared := !n.Plan.Partial && (hasFluentOrders(n.Plan) || j.soft)
	options := solver.Options{Work: solver.QuickWork / 4, FirstPlan: !compared, SkipExplanation: j.refused != nil}
	t, err := j.time(j.ctx, n, options, j.soft)
	if j.budget.spent += t.Effort; err != nil || t.Status != solver.Unknown || n.Plan.Partial || j.best != nil {
		return t, err
	}
	options.Work, options.FirstPlan = j.budget.trials/3, true
	t, err = j.time(j.ctx, n, options, j.soft)
	j.budget.spent += t.Effort
	return t, err
}

func (j *judge) refuse(n *request.Network, failure *Failure, fault *model.Fault) {
	j.trace.Note("planning", "backtracking: %.200s", failure.Reason)
	if j.refused == nil || fault != nil && fault.Excess > 0 && fault.Excess < j.excess {
		if j.refused, j.nearest = failure, n; fault != nil {
			j.excess = fault.Excess
		}
	}
}
