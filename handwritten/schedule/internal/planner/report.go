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

// report puts a candidate that has its times in the request's terms: its rows, and the run's analysis.
type report struct {
	*run
	*candidate
	// rows is in the order of the request, each activity before its steps.
	rows []gen.Row
	// rowOf and extents match the network's steps. One without a row has that of the nearest step around it.
	rowOf   []*gen.Row
	extents []extent
	whole   extent
	// worked is by resource: amount times time worked or, of a budget, what is spent.
	worked map[string]float64
	// setups is by the activity that they come before.
	setups map[int][]model.Setup
	// setupTime is that in the rows, which have the changeovers of the past too.
	setupTime float64
	dates     map[model.Time]*string
}

func (run *run) report(ctx context.Context, c *candidate, plan *request.Scheduled) error {
	r, a := &report{run: run, candidate: c, worked: map[string]float64{}, setups: map[int][]model.Setup{}, dates: map[model.Time]*string{}}, &run.analysis
	r.progress(0.9, "analysing")
	// The passes come before the rows, so that the two do not take memory together.
	var overloads []cpm.Overload
	atEarliest := !hasChoices(&c.Problem) && len(c.Problem.Resources) == 0 && !r.project.Now.Set
	if !atEarliest {
		overloads = r.beforeLevelling(a, c)
	}
	// Floats count to a deadline that is missed as they do to a due date, so that they show what drives the miss.
	problem := c.Problem
	if r.project.Now.Set && problem.Rules == model.Plain {
		problem = c.Softened()
	}
	floats := cpm.FloatsOf(&problem, &c.Solution)
	if r.events != nil {
		collectIfLarge(len(c.Steps))
	}
	if r.addRows(&floats); textIn(r.rows) > gen.LimitTextBytes {
		return &Failure{Analysis: *a, Reason: fmt.Sprintf("the plan's rows would repeat more ids and names than the limit of %d MiB (text-bytes); use shorter ones", gen.LimitTextBytes>>20)}
	}
	plan.Result.Schedule, plan.Implied = r.rows, c.Implied(c.Ends)
	path := slices.DeleteFunc(floats.Path, func(i int) bool { return c.Step(i).Progress != nil && c.Step(i).Progress.Done })
	if r.addMeasures(); atEarliest {
		a.CriticalPathLength = a.Makespan
	}
	r.addDueDates()
	if r.addDeadlines(); r.project.Now.Set {
		r.warnOfLinks()
		r.warnOfOverloads()
	}
	if err := r.addBound(ctx); err != nil {
		return err
	}
	if err := r.addRisk(ctx); err != nil {
		return err
	}
	if a.CriticalPath = c.IDs(path); len(overloads) > 0 && !problem.Unlevelled {
		a.Method += " with resource levelling"
	}
	if plan.Implied != nil || len(c.Plan.Sequence) > 0 {
		a.Method = "Hierarchical Task Network (HTN) planning, then " + a.Method
	}
	// Where nothing changed, the previous plan has had its suggestions.
	if r.events == nil || r.warnOfChanges() || r.events.Edited || r.events.Compact {
		a.Suggestions = append(r.suggest(ctx, c, path, overloads), r.unusedResources()...)
	}
	plan.Result.Reason = r.reason()
	return ctx.Err()
}

// These bound the conflicts that an analysis spells out, and the activities of each.
const listedOverloads, namedInOverload = 1000, 50

// beforeLevelling records the critical path's length and the overloads of the
// earliest times, which are in the candidate's modes and crews if it has any.
func (r *run) beforeLevelling(a *gen.Analysis, c *candidate) []cpm.Overload {
	// Where there are no earliest times, there is nothing to say of them.
	earliest, fault, err := cpm.Earliest(&c.Problem, nil)
	if fault == nil && err == nil {
		if a.CriticalPathLength = r.clock.Units(earliest.End()); c.Found() && hasChoices(&c.Problem) {
			earliest, fault, err = cpm.Earliest(&c.Problem, &c.Solution)
		}
	}
	if fault != nil || err != nil {
		return nil
	}
	overloads := cpm.Overloads(&c.Problem, &earliest)
	a.ResourceConflicts = int64(len(overloads))
	for _, o := range overloads[:min(len(overloads), listedOverloads)] {
		a.Conflicts = append(a.Conflicts, gen.Conflict{
			Resource: r.project.ResourceNames[o.Resource], Start: r.clock.Units(o.Start), End: r.clock.Units(o.End),
			Demand: r.project.Amount(o.Peak), Capacity: r.project.Amount(o.Capacity), Activities: c.IDs(o.Activities(namedInOverload)),
		})
	}
	r.note("temporal", "the critical path takes %s, with %d overloads", r.clock.Say(a.CriticalPathLength), len(overloads))
	return overloads
}

// addMeasures records what follows from a plan's times and rows.
func (r *report) addMeasures() {
	a, clock, p := &r.analysis, r.clock, &r.Problem
	if a.Makespan, a.Cost = clock.Length(r.Makespan, false), r.price(r.whole.cost); r.whole.filled {
		a.StartDate, a.EndDate = clock.Date(r.whole.start), clock.Date(r.whole.end)
	}
	if r.whole.begun > 0 {
		a.PercentComplete = new(r.whole.percent())
	}
	if slices.Contains(p.Objective, model.PeakLoad) {
		a.PeakLoad = new(r.project.Amount(r.PeakLoad))
	}
	a.Utilization = map[string]float64{}
	for k, name := range r.project.ResourceNames {
		if p.Resources[k].Setups != nil {
			a.SetupTime = new(request.Round(r.setupTime, 9))
		}
		source := r.project.Source.Domain.Resources[name]
		available := request.PeakCapacity(source)
		if !p.Resources[k].Budget {
			steps, _ := clock.Capacities(source) // it has been read
			available = clock.Available(name, steps, min(0, r.whole.start), r.Finish)
		}
		if a.Utilization[name] = 0; available > 0 {
			a.Utilization[name] = request.Round(r.worked[name]/available, 4)
		}
	}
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
func (r *report) addBound(ctx context.Context) error {
	a, bound := &r.analysis, r.LowerBound
	called := slices.ContainsFunc(r.Plan.Steps, func(s htn.Step) bool { return s.Item != nil && s.Item.Call != nil })
	alone := !called && !r.chooses && r.certain() && !r.Narrowed
	byEnd, fresh := ranksByEnd(&r.Problem) && r.Overdue == 0, r.events == nil || r.events.Compact
	a.Optimal = r.Status == solver.Optimal && fresh && (alone || r.unbeaten)
	// An order that lost by another measure may end sooner.
	alone = alone && (byEnd && fresh || r.rank == nil || !r.Plan.OrdersFluents())
	switch {
	case a.Optimal && byEnd:
		bound = r.Makespan
	case !alone:
		outline, err := r.project.Lay(htn.Outline(&r.project.Planning), r.loose)
		if err != nil {
			return err
		} else if outline.Narrowed {
			outline.Problem.Links = nil
		}
		earliest, _, _ := cpm.Earliest(&outline.Problem, nil) // without times, the bound is 0
		bound = r.clock.Hours().Work(0, earliest.End())
	case !byEnd:
		// The solver's bound is among the plans that are as good by what ranks higher. This one is among all.
		shortest := blind(r.Problem)
		if shortest.Projects, shortest.Objective = nil, nil; misses(r.Network, &r.timetable) {
			shortest.DropDeadlines()
		}
		limited, cancel := until(ctx, r.finishBy)
		defer cancel()
		result, err := solver.Solve(limited, &shortest, &solver.Options{Work: solver.QuickWork, Seed: r.seed, WarmStart: &r.Solution, SkipExplanation: true})
		if bound = result.LowerBound; err != nil {
			return err
		}
	}
	if a.LowerBound = min(r.clock.Length(bound, false), a.Makespan); bound == 0 && alone {
		a.LowerBound = min(a.CriticalPathLength, a.Makespan)
	}
	onlyTime := slices.Max(r.Problem.Goals()) <= model.Makespan
	a.Optimal = a.Optimal || onlyTime && a.LowerBound >= a.Makespan && r.Lateness+r.Overdue == 0
	return nil
}

// addRisk records the percentiles of simulated finishes.
func (r *report) addRisk(ctx context.Context) error {
	finishes, err := cpm.Finishes(ctx, &r.Problem, &r.Solution, func(i int) *[3]model.Time { return r.Work(i).Estimate }, r.seed)
	if finishes == nil {
		return err
	}
	percentile := func(p int) (float64, *string) {
		finish := request.Round(finishes[(len(finishes)*p+99)/100-1]/float64(r.Problem.Grain), 2)
		return finish, r.clock.Date(r.clock.Point(finish, nil))
	}
	risk := &gen.Risk{Runs: int64(len(finishes))}
	risk.P50, risk.P50Date = percentile(50)
	risk.P80, risk.P80Date = percentile(80)
	risk.P95, risk.P95Date = percentile(95)
	r.analysis.Risk = risk
	return nil
}

// reason sums a plan up.
func (r *report) reason() string {
	a := &r.analysis
	text := fmt.Sprintf("Scheduled %s in %s", words.Count(len(r.rows), "activity"), r.clock.Say(a.Makespan))
	if a.EndDate != nil {
		text += ", ending " + *a.EndDate
	}
	if a.Cost != nil {
		text += ", at a cost of " + request.Number(*a.Cost)
	}
	switch late := request.Number(codec.Or(a.WeightedLateness, 0)); {
	case r.events != nil:
		// [run.compare] goes on from here.
	case late != "0" && a.Optimal && r.Problem.Goals()[0] == model.Lateness:
		text += "; no plan has a weighted lateness under " + late
	case late != "0":
		text += "; the weighted lateness is " + late
	case a.WeightedLateness != nil && len(r.project.Groups) > 0:
		text += "; every project meets its due date"
	case a.WeightedLateness != nil:
		text += "; every due date is met"
	case a.Optimal:
		text += ", which is optimal"
	case r.Status == solver.Optimal && r.certain() && !r.Narrowed && r.chooses:
		text += ", which is optimal for the methods chosen"
	case a.LowerBound > 0:
		text += "; no plan takes less than " + request.Number(a.LowerBound)
	}
	return text
}
