package hybrid

import (
	"cmp"
	"context"
	"errors"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/report"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
	"github.com/tenon/tenon/handwritten/schedule/internal/temporal"
)

// decision is the steps to be done, and the orders among them.
type decision struct {
	network *network.Network
	// trial is a first timetable, if one was needed to decide.
	trial *temporal.Timetable
	// exhaustive is set if no other order of the steps is better.
	exhaustive bool
}

// certain reports whether what is proved of the network holds for every order of its steps.
func (d *decision) certain() bool { return d.exhaustive || !hasFluentOrders(d.network.Plan) }

func hasFluentOrders(plan *htn.Plan) bool {
	return slices.ContainsFunc(plan.Orders, func(o htn.Order) bool { return o.Fluent != "" })
}

func (r *run) problem() *htn.Problem {
	p := r.project
	return &htn.Problem{
		Items: p.Items, Final: p.Final, Begun: p.Begun, Slots: p.Slots, State: r.State.Open(p.Initial), Domain: p.Library,
		Limits: htn.Limits{Steps: gen.LimitPlanningSteps, Depth: gen.LimitRecursion, Expansion: gen.LimitExpansion},
	}
}

// checkOutline finds the faults that no choice of methods can mend.
func (r *run) checkOutline() (*network.Network, error) {
	outline, err := network.Build(r.project, htn.Outline(r.problem()), r.layout)
	if err != nil {
		return nil, report.Refusal(r.project.Source.ScheduleName, err)
	}
	if faults := r.Temporal.Faults(outline); faults != nil {
		return nil, report.Explain(r.analysis, outline, faults...)
	}
	return outline, nil
}

// checkLoops finds a loop whose lags do not fit. With calendars, a choice of modes leaves that to the search.
func (r *run) checkLoops(ctx context.Context, outline *network.Network) error {
	if outline.Narrowed || r.project.Dated != nil && hasModes(outline) {
		return nil
	}
	t, err := r.Temporal.Earliest(ctx, outline, nil)
	if err == nil && t.Status == solver.Infeasible && t.Fault != nil && t.Fault.Kind == model.FaultCycle {
		return report.Explain(r.analysis, outline, *t.Fault)
	}
	return err
}

func hasModes(n *network.Network) bool {
	return slices.ContainsFunc(n.Base.Activities, func(a model.Activity) bool { return len(a.Modes) > 1 })
}

// decide chooses the steps of a first plan. If trying the methods in their order
// takes too long, it tries them again with the quickest first.
func (r *run) decide(ctx context.Context) (*decision, error) {
	d, spent, err := r.search(ctx)
	if spent && r.preferQuickest(r.project.Items) {
		r.Logging.Note("planning", "out of effort; trying the quickest methods first")
		if d, _, again := r.search(ctx); again == nil {
			r.analysis.Warnings = append(r.analysis.Warnings, "there were too many choices to try the methods in their order, so the quickest were tried first")
			return d, nil
		}
	}
	return d, err
}

// decideAgain chooses the steps of a revised plan: one that keeps its deadlines
// or else is least late, and that repeats a failed action only if it must.
func (r *run) decideAgain(ctx context.Context) (*decision, error) {
	d, _, err := r.search(ctx)
	if !isFailure(err) {
		return d, err
	}
	r.Logging.Note("execution", "no plan keeps every deadline; looking for the least late")
	r.layout.Soft = true
	if d, _, err = r.search(ctx); isFailure(err) && len(r.project.Actuals) > 0 {
		r.Logging.Note("execution", "no plan keeps every link to the work begun; letting those go")
		r.layout.Loose = true
		d, _, err = r.search(ctx)
	}
	if isFailure(err) && r.project.Library.Forgive() {
		r.layout.Soft, r.layout.Loose = false, false
		r.analysis.Warnings = append(r.analysis.Warnings, "there is no way around an action that failed, so it is tried again")
		return r.decideAgain(ctx)
	}
	if err != nil || !r.preferQuickest(r.project.Items) {
		return d, err
	}
	quickest, _, err := r.search(ctx)
	switch {
	case isFailure(err):
		return d, nil
	case err == nil && slices.Compare(r.lateness(quickest), r.lateness(d)) >= 0:
		return d, nil
	}
	return quickest, err
}

// lateness is how badly a trial misses the deadlines of the activities, and then that of the plan.
func (r *run) lateness(d *decision) []float64 {
	var overrun float64
	if clock := r.project.Clock; r.project.Deadline.Set {
		overrun = max(0, clock.Length(d.trial.Makespan, false)-clock.Units(r.project.Deadline.Time))
	}
	return []float64{float64(d.trial.Lateness), overrun}
}

func isFailure(err error) bool {
	_, is := errors.AsType[*report.Failure](err)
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
	outcome, err := r.Planning.Search(limited, r.problem(), j.judge)
	if err != nil {
		return nil, false, err
	}
	if outcome.Plan == nil {
		if _, err := r.checkOutline(); err != nil {
			return nil, false, err
		}
		failure := report.Stuck(r.analysis, r.project, outcome, j.refused)
		if j.nearest != nil && !r.project.Now.Set {
			return nil, outcome.Spent, r.advise(ctx, j.nearest, failure)
		}
		return nil, outcome.Spent, failure
	}
	r.noteMethods(outcome.Plan)
	if d = j.best; d == nil || d.network.Plan != outcome.Plan {
		if d, err = j.unjudged(outcome.Plan); err != nil {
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
			r.Logging.Note("planning", "%q is done by method %q", step.Item.ID, step.Method.Name)
			noted++
		}
	}
	r.Logging.Note("planning", "%d steps, with %d orders from methods and fluents", len(plan.Steps), len(plan.Orders))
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
	refused *report.Failure
	nearest *network.Network
	excess  int64
}

// unjudged lays out a plan that was the only one, and tries it if another layout might follow.
func (j *judge) unjudged(plan *htn.Plan) (*decision, error) {
	if j.project.Now.Set {
		j.best = nil
		if verdict, err := j.judge(plan); err != nil || verdict.Feasible {
			return j.best, err
		}
		return nil, j.refused
	}
	n, err := network.Build(j.project, plan, j.layout)
	if err != nil {
		return nil, err
	}
	if faults := j.Temporal.Faults(n); faults != nil {
		return nil, report.Explain(j.analysis, n, faults...)
	}
	return &decision{network: n}, nil
}

func (j *judge) judge(plan *htn.Plan) (verdict htn.Verdict, err error) {
	defer func() { verdict.Spent = j.budget.spent > j.allowed }()
	n, err := network.Build(j.project, plan, j.layout)
	if err != nil {
		return verdict, err
	}
	j.budget.spent += 4 * passWork * solver.Work(len(n.Steps)+len(n.Base.Links)+16)
	if faults := j.Temporal.Faults(n); faults != nil {
		j.refuse(n, report.Explain(j.analysis, n, faults...), &model.Fault{})
		return htn.Verdict{Proved: true}, nil
	}
	t, err := j.try(n)
	switch {
	case err != nil:
		return verdict, err
	case plan.Partial && t.Status != solver.Infeasible:
		return htn.Verdict{Feasible: true}, nil
	case !temporal.Found(&t):
		j.refuse(n, j.refusal(n, &t), t.Fault)
		return htn.Verdict{Proved: t.Status == solver.Infeasible && !n.Narrowed}, nil
	}
	verdict = htn.Verdict{Feasible: true, Cost: j.cost(n, &t), Proved: t.Status == solver.Optimal}
	if j.best == nil || slices.Compare(verdict.Cost[:], j.bestCost[:]) < 0 {
		j.best, j.bestCost = &decision{network: n, trial: &t}, verdict.Cost
	}
	return verdict, nil
}

// cost ranks timetables as the solver does. A revision gains nothing by ending
// before its first timetable does, whose steps are in the order of the previous plan.
func (j *judge) cost(n *network.Network, t *temporal.Timetable) htn.Cost {
	if n.Base.Target.Set && j.best == nil {
		j.target = n.Aim(temporal.End(t)).Time
	}
	var moved int64
	for i := range n.Base.Activities {
		if previous := n.Base.Activities[i].Previous; previous.Set && previous.Time != t.Plan.Starts[i] {
			moved++
		}
	}
	return htn.Cost{t.Lateness, max(temporal.End(t), j.target), moved}
}

// try looks briefly for times, and for longer before a whole plan is given up without proof.
func (j *judge) try(n *network.Network) (temporal.Timetable, error) {
	compared := !n.Plan.Partial && (hasFluentOrders(n.Plan) || j.layout.Soft)
	options := solver.Options{Work: solver.QuickWork / 4, Seed: j.seed, FirstPlan: !compared, SkipExplanation: j.refused != nil}
	t, err := j.Temporal.Solve(j.ctx, n, &options)
	if j.budget.spent += t.Work; err != nil || t.Status != solver.Unknown || n.Plan.Partial || j.best != nil {
		return t, err
	}
	options.Work, options.FirstPlan = j.budget.trials/3, true
	t, err = j.Temporal.Solve(j.ctx, n, &options)
	j.budget.spent += t.Work
	return t, err
}

func (j *judge) refuse(n *network.Network, failure *report.Failure, fault *model.Fault) {
	j.Logging.Note("planning", "backtracking: %.200s", failure.Reason)
	if j.refused == nil || fault != nil && fault.Excess > 0 && fault.Excess < j.excess {
		if j.refused, j.nearest = failure, n; fault != nil {
			j.excess = fault.Excess
		}
	}
}
