package planner

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/words"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// conclude reports on a plan that has its times.
func (r *run) conclude(ctx context.Context, d *decision, t *timetable, plan *request.Scheduled) error {
	n, a := d.network, &r.analysis
	r.trace.Progress(0.9, "analysing")
	// Floats count to a deadline that is missed as they do to a due date, so that they show what drives the miss.
	problem := n.Problem
	if r.project.Now.Set && n.Problem.Rules == model.Plain {
		problem = n.Softened()
	}
	// The passes come before the rows, so that the two do not take memory together.
	var overloads []cpm.Overload
	atEarliest := !hasChoices(&n.Problem) && len(n.Problem.Resources) == 0 && !r.project.Now.Set
	if !atEarliest {
		overloads = r.beforeLevelling(a, n, t)
	}
	floats := cpm.FloatsOf(&problem, &t.Solution)
	events := r.project.Revision
	if events != nil {
		collectIfLarge(len(n.Steps))
	}
	table := tabulate(n, &t.Solution, &floats)
	if textIn(table.rows) > gen.LimitTextBytes {
		return &Failure{Analysis: *a, Reason: fmt.Sprintf("the plan's rows would repeat more ids and names than the limit of %d MiB (text-bytes); use shorter ones", gen.LimitTextBytes>>20)}
	}
	plan.Result, plan.Implied = gen.Result{Status: gen.StatusSuccess, Schedule: table.rows}, n.Implied(t.Ends)
	r.addMeasures(n, t, table)
	floats.Path = slices.DeleteFunc(floats.Path, func(i int) bool { return n.Step(i).Progress != nil && n.Step(i).Progress.Done })
	a.CriticalPath = n.IDs(floats.Path)
	if atEarliest {
		a.CriticalPathLength = a.Makespan
	}
	if err := r.addBound(ctx, d, t); err != nil {
		return err
	}
	if err := r.addRisk(ctx, n, t); err != nil {
		return err
	}
	r.addMisses(d, t, table)
	moved := events != nil && moves(events, table.rows)
	if moved {
		r.warnSwitched(a, table.rows)
		r.warnOverdue(a, table.rows)
	}
	if a.Method = criticalPathMethod; len(overloads) > 0 && !n.Problem.Unlevelled {
		a.Method += " with resource levelling"
	}
	if plan.Implied != nil || len(n.Plan.Sequence) > 0 {
		a.Method = "Hierarchical Task Network (HTN) planning, then " + a.Method
	}
	// Where nothing changed, the previous plan has had its suggestions.
	if events == nil || events.Edited || events.Compact || moved {
		if err := r.suggest(ctx, n, t, floats.Path, overloads); err != nil {
			return err
		}
	}
	bestForMethods := t.Status == solver.Optimal && d.certain() && !n.Narrowed && choseMethods(n.Plan)
	plan.Result.Reason, plan.Result.Analysis = r.reason(len(table.rows), bestForMethods), *a
	return nil
}

// These bound the conflicts that an analysis spells out, and the activities of each.
const listedOverloads, namedInOverload = 1000, 50

// beforeLevelling records the critical path's length and the overloads of the
// earliest times. The timetable, whose modes and crews they are in, may be nil.
func (r *run) beforeLevelling(a *gen.Analysis, n *request.Network, t *timetable) []cpm.Overload {
	// Where there are no earliest times, there is nothing to say of them.
	earliest, fault, err := cpm.Earliest(&n.Problem, nil)
	if fault == nil && err == nil {
		if a.CriticalPathLength = r.clock.Units(earliest.End()); t != nil && hasChoices(&n.Problem) {
			earliest, fault, err = cpm.Earliest(&n.Problem, &t.Solution)
		}
	}
	if fault != nil || err != nil {
		return nil
	}
	overloads := cpm.Overloads(&n.Problem, &earliest)
	a.ResourceConflicts = int64(len(overloads))
	for _, o := range overloads[:min(len(overloads), listedOverloads)] {
		a.Conflicts = append(a.Conflicts, gen.Conflict{
			Resource: r.project.ResourceNames[o.Resource], Start: r.clock.Units(o.Start), End: r.clock.Units(o.End),
			Demand: r.project.Amount(o.Peak), Capacity: r.project.Amount(o.Capacity), Activities: n.IDs(o.Activities(namedInOverload)),
		})
	}
	r.trace.Note("temporal", "the critical path takes %s, with %d overloads", r.clock.Say(a.CriticalPathLength), len(overloads))
	return overloads
}

// ranksByEnd reports whether a plan that ends sooner is always better.
func ranksByEnd(p *model.Problem) bool {
	goals := p.Goals()
	if goals[0] == model.Lateness && len(p.Projects) == 0 {
		goals = goals[1:]
	}
	return len(goals) == 0 || goals[0] == model.Makespan
}

// addBound records what is proved of the plan. What the solver proves holds only of the steps and orders that it
// was given, so where there was a choice of those, the bound is that of the outline that all the choices share.
func (r *run) addBound(ctx context.Context, d *decision, t *timetable) error {
	n, a := d.network, &r.analysis
	bound, events := t.LowerBound, r.project.Revision
	a.Optimal = t.Status == solver.Optimal && (events == nil || events.Compact)
	called := slices.ContainsFunc(n.Plan.Steps, func(s htn.Step) bool { return s.Item != nil && s.Item.Call != nil })
	switch {
	case called || choseMethods(n.Plan) || !d.certain() || n.Narrowed:
		outline, err := r.project.Lay(htn.Outline(&r.project.Planning), r.loose)
		if err != nil {
			return err
		}
		if outline.Narrowed {
			outline.Problem.Links = nil
		}
		earliest, _, _ := cpm.Earliest(&outline.Problem, nil) // without times, the bound is 0
		if bound, a.Optimal = r.clock.Hours().Work(0, earliest.End()), a.Optimal && d.unbeaten; a.Optimal && ranksByEnd(&n.Problem) {
			bound = t.Makespan
		}
	case !ranksByEnd(&n.Problem) || t.Overdue > 0:
		// The solver's bound is among the plans that are as good by what ranks higher. This one is among all.
		shortest := blind(n.Problem)
		if shortest.Projects, shortest.Objective = nil, nil; t.Overdue > 0 || lateness(n, t)[1] > 0 {
			shortest.DropDeadlines()
		}
		limited, cancel := until(ctx, r.budget.finishBy)
		defer cancel()
		result, err := solver.Solve(limited, &shortest, &solver.Options{Work: solver.QuickWork, Seed: r.seed, WarmStart: &t.Solution, SkipExplanation: true})
		if bound = result.LowerBound; err != nil {
			return err
		}
	case a.Optimal:
		bound = t.Makespan
	}
	a.LowerBound = min(r.clock.Length(bound, false), a.Makespan)
	if bound == 0 && !called && !choseMethods(n.Plan) && d.certain() && !n.Narrowed {
		a.LowerBound = min(a.CriticalPathLength, a.Makespan)
	}
	onlyTime := !slices.ContainsFunc(n.Problem.Objective, func(goal model.Goal) bool { return goal > model.Makespan })
	a.Optimal = a.Optimal || onlyTime && a.LowerBound >= a.Makespan && t.Lateness+t.Overdue == 0
	return nil
}

func choseMethods(plan *htn.Plan) bool {
	return slices.ContainsFunc(plan.Steps, func(s htn.Step) bool { return s.Item != nil && len(s.Item.Methods) > 1 })
}

// addRisk records the percentiles of simulated finishes.
func (r *run) addRisk(ctx context.Context, n *request.Network, t *timetable) error {
	estimates := map[int][3]model.Time{}
	for i := range n.Leaves {
		if step := n.Step(i); step.Work.Estimate != nil && step.Progress == nil {
			estimates[i] = *step.Work.Estimate
		}
	}
	if len(estimates) == 0 {
		return nil
	}
	finishes, err := cpm.Finishes(ctx, &n.Problem, &t.Solution, estimates, r.seed)
	if finishes == nil {
		return err
	}
	percentile := func(p int) (float64, *string) {
		finish := request.Round(finishes[(len(finishes)*p+99)/100-1]/float64(n.Problem.Grain), 2)
		if !r.clock.Dated() {
			return finish, nil
		}
		return finish, r.clock.Date(r.clock.Point(finish, nil))
	}
	risk := &gen.Risk{Runs: int64(len(finishes))}
	risk.P50, risk.P50Date = percentile(50)
	risk.P80, risk.P80Date = percentile(80)
	risk.P95, risk.P95Date = percentile(95)
	r.analysis.Risk = risk
	return nil
}

// reason sums a plan up. bestForMethods is set if only other methods could better it.
func (r *run) reason(rows int, bestForMethods bool) string {
	a := &r.analysis
	text := fmt.Sprintf("Scheduled %s in %s", words.Count(rows, "activity"), r.clock.Say(a.Makespan))
	if a.EndDate != nil {
		text += ", ending " + *a.EndDate
	}
	if a.Cost != nil {
		text += ", at a cost of " + request.Number(*a.Cost)
	}
	late := request.Number(codec.Or(a.WeightedLateness, 0))
	switch {
	case r.project.Revision != nil:
		return text // [run.revised] goes on from here
	case late != "0" && a.Optimal && r.project.Base.Goals()[0] == model.Lateness:
		return text + "; no plan has a weighted lateness under " + late
	case late != "0":
		return text + "; the weighted lateness is " + late
	case a.WeightedLateness != nil && len(r.project.Groups) > 0:
		return text + "; every project meets its due date"
	case a.WeightedLateness != nil:
		return text + "; every due date is met"
	case a.Optimal:
		return text + ", which is optimal"
	case bestForMethods:
		return text + ", which is optimal for the methods chosen"
	case a.LowerBound > 0:
		return text + "; no plan takes less than " + request.Number(a.LowerBound)
	}
	return text
}

// revised sums up what a replan changed.
func (r *run) revised(a *gen.Analysis) (text string) {
	if slip := *a.Slip; slip > 0 {
		text = ", " + r.clock.Say(slip) + " later than before"
	} else if slip < 0 {
		text = ", " + r.clock.Say(-slip) + " sooner than before"
	}
	if text += "; " + words.Count(len(a.Changes), "change"); len(a.Causes) > 0 {
		text += " from " + words.Count(len(a.Causes), "cause")
	}
	if late := codec.Or(a.WeightedLateness, 0); late > 0 {
		text += "; the weighted lateness is " + request.Number(late)
	}
	switch late := codec.Or(a.Lateness, 0); {
	case late > 0 && *a.LatenessProved:
		text += "; a deadline can no longer be met, and the best plan found is " + r.clock.Say(late) + " late"
	case late > 0:
		text += "; a plan that keeps every deadline was not found, though one may exist, and the best found is " + r.clock.Say(late) +
			" late: replan with a larger constraints.time_limit_ms, or another seed, to look further"
	}
	return text
}
