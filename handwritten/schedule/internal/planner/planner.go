// Package planner makes plans: it has htn choose the steps and the solver time them, and speaks of
// the result, or of why there is none, in the request's terms. Start at [Plan] and [Replan].
package planner

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// run is the planning of one problem.
type run struct {
	trace    *Trace
	project  *request.Project
	clock    *request.Clock
	budget   budget
	seed     uint64
	analysis gen.Analysis
	// soft lets a choice of steps miss deadlines, and loose is as in [request.Project.Lay].
	soft, loose bool
	// impossible is set once it is proved that no choice of steps keeps the deadlines.
	impossible bool
}

func begin(name string, trace *Trace, read func() (*request.Project, error)) (*run, error) {
	started := time.Now()
	project, err := read()
	if err != nil {
		return nil, refusal(name, err)
	}
	domain, options := project.Planning.Domain, &project.Source.Options
	trace.Note("domain", "%d activities with %d dependencies, %d resources, %d actions and %d tasks",
		project.Activities, project.Dependencies, len(project.ResourceNames), len(domain.Actions), len(domain.Tasks))
	trace.Note("state", "%d fluents are set", len(project.Planning.Initial))
	trace.Progress(0.02, "planning")
	r := &run{trace: trace, project: project, clock: project.Clock, budget: newBudget(started, options, project.Activities), seed: uint64(options.SeedOrDefault()), analysis: Blank(name)}
	r.analysis.ActivitiesAnalyzed, r.analysis.DependenciesFound, r.analysis.Warnings = int64(project.Activities), int64(project.Dependencies), slices.Clone(project.Warnings)
	return r, nil
}

// Check finds what is wrong with a problem short of planning it, and otherwise
// returns its counts and warnings. A fault is a [*Failure].
func Check(problem *gen.Problem, origin request.Origin, trace *Trace) (gen.Analysis, error) {
	r, err := begin(problem.ScheduleName, trace, func() (*request.Project, error) { return request.Read(problem, origin) })
	if err != nil {
		return gen.Analysis{}, err
	}
	outline, err := r.outline()
	// With calendars, a choice of modes leaves it to the search whether a loop's lags fit.
	if err != nil || !r.project.Windows || outline.Narrowed || r.clock.Dated() && hasChoices(&outline.Problem) || outline.Problem.Validate() != nil {
		return r.analysis, refusal(problem.ScheduleName, err)
	}
	if _, fault, _ := cpm.Earliest(&outline.Problem, nil); fault != nil && fault.Kind == model.FaultCycle {
		return r.analysis, explain(r.analysis, outline, *fault)
	}
	return r.analysis, nil
}

// Plan plans a problem. If it has no plan, the error is a [*Failure].
func Plan(ctx context.Context, problem gen.Problem, origin request.Origin, trace *Trace) (*request.Scheduled, error) {
	r, err := begin(problem.ScheduleName, trace, func() (*request.Project, error) { return request.Read(&problem, origin) })
	if err != nil {
		return nil, err
	}
	return r.plan(ctx)
}

// Replan revises a plan for what has happened since, and reports whether there is anything new to keep.
func Replan(ctx context.Context, old *request.Scheduled, events *gen.ReplanScheduleInput, trace *Trace) (plan *request.Scheduled, changed bool, err error) {
	trace.Note("execution", "taking in %d reports", len(events.Progress))
	r, err := begin(old.Problem.ScheduleName, trace, func() (*request.Project, error) { return request.Revise(old, events) })
	if err == nil {
		plan, err = r.plan(ctx)
	}
	if err != nil {
		return nil, false, err
	}
	// Comparing takes as much memory as planning did, so let go of the project first.
	revision, result := r.project.Revision, &plan.Result
	r.project = nil
	collectIfLarge(len(result.Schedule))
	if err := compare(revision, plan); err != nil {
		return nil, false, refusal(plan.Problem.ScheduleName, err)
	}
	if result.Analysis.EmptyPlanReason == nil {
		result.Reason += r.revised(&result.Analysis)
	}
	return plan, revision.Alters(result), nil
}

// collectIfLarge frees what one stage of a large plan has left, which the collector would let the next stage pile onto.
func collectIfLarge(activities int) {
	if activities >= gen.LimitActivities/2 {
		runtime.GC()
	}
}

func (r *run) plan(ctx context.Context) (*request.Scheduled, error) {
	plan := &request.Scheduled{Problem: *r.project.Source}
	err := r.solve(ctx, plan)
	analysis := &plan.Result.Analysis
	if failure, ok := errors.AsType[*Failure](err); ok {
		analysis = &failure.Analysis
	}
	if analysis.Warnings = append(analysis.Warnings, r.clock.Warnings()...); codec.Or(plan.Problem.Options.Trace, false) {
		analysis.Trace = r.trace.Lines()
	}
	if err != nil {
		return nil, refusal(plan.Problem.ScheduleName, err)
	}
	return plan, nil
}

func (r *run) solve(ctx context.Context, plan *request.Scheduled) error {
	if r.project.Empty() {
		r.trace.Note("planning", "there is nothing to do, and so the empty plan")
		r.analysis.Suggestions, r.analysis.Optimal = r.unusedResources(), true
		r.analysis.EmptyPlanReason = new("Empty todo list results in empty plan (valid solution)")
		plan.Result = gen.Result{Status: gen.StatusSuccess, Reason: "Empty plan successfully generated - valid solution for empty todo list", Analysis: r.analysis}
		return nil
	}
	d, t, err := r.decideAndLevel(ctx)
	if err != nil {
		return err
	}
	n := d.network
	err = fluent.Verify(r.project.Planning.Initial, n.Plan.Sequence, func(step int) (int64, int64, bool) {
		s := &n.Steps[step]
		return t.Starts[s.Activity], t.Ends[s.Activity], s.Progress != nil
	})
	if err != nil {
		return fmt.Errorf("the planner made a wrong plan: %w", err)
	}
	r.trace.Note("execution", "stepped through the plan: the conditions of %d steps hold at their times", len(n.Plan.Sequence))
	return r.conclude(ctx, d, &t, plan)
}

// decideAndLevel finds the steps and their times. A revision that has no plan lets go, in turn, of
// the links to work begun and of avoiding failed actions.
func (r *run) decideAndLevel(ctx context.Context) (d *decision, t timetable, err error) {
	if d, err = r.decide(ctx); err == nil {
		t, err = r.level(ctx, d)
	}
	_, failed := errors.AsType[*Failure](err)
	switch barred := r.project.Planning.Domain.Barred; {
	case !failed || !r.project.Now.Set:
		return d, t, err
	case !r.loose && len(r.project.Planning.Begun) > 0:
		r.trace.Note("execution", "no plan keeps every link to the work begun; letting those go")
		r.loose = true
	case len(barred) > 0:
		clear(barred)
		r.soft, r.loose = false, false
		r.warn("there is no way around an action that failed, so it is tried again")
	default:
		return d, t, err
	}
	return r.decideAndLevel(ctx)
}

// timetable is the solver's answer.
type timetable struct {
	solver.Result
	// impossible is set if it misses deadlines that, it is proved, no times keep.
	impossible bool
	// accepted is set if it revises a plan for progress alone, and is no later than that was.
	accepted bool
}

// time finds times for a network. Only a revision may miss deadlines.
func (r *run) time(ctx context.Context, n *request.Network, options solver.Options, mayMiss bool) (timetable, error) {
	if options.Seed = r.seed; r.project.Revision != nil && !options.FirstPlan && !n.Plan.Partial {
		return revise(ctx, n, options, mayMiss)
	}
	result, err := solver.Solve(ctx, new(r.timeable(n, mayMiss)), &options)
	return timetable{Result: result}, err
}

// timeable returns a network's problem as a search for times takes it.
func (r *run) timeable(n *request.Network, mayMiss bool) model.Problem {
	problem := n.Problem
	if !r.project.Now.Set {
		return problem
	} else if mayMiss {
		problem = n.Softened()
	}
	problem.Projects = excused(n, problem.Projects)
	return problem
}

func (r *run) warn(format string, args ...any) {
	r.analysis.Warnings = append(r.analysis.Warnings, fmt.Sprintf(format, args...))
}

// level finds the times of the steps that were decided on.
func (r *run) level(ctx context.Context, d *decision) (timetable, error) {
	options := r.budget.levelling()
	if d.trial != nil {
		options.WarmStart = &d.trial.Solution
	}
	options.Progress = func(p solver.Progress) { r.trace.Progress(0.1+0.8*p.Fraction, p.Phase) }
	r.trace.Progress(0.1, "scheduling")
	limited, cancel := until(ctx, r.budget.levelBy)
	defer cancel()
	t, err := r.time(limited, d.network, options, true)
	if err != nil {
		return t, err
	}
	r.trace.Note("temporal", "%d steps and %d links: %s", len(d.network.Leaves), len(d.network.Problem.Links), describe(r.clock, &t))
	if t.Found() {
		return t, nil
	}
	failure := r.whyNot(d.network, &t)
	if !d.certain() && t.Status == solver.Infeasible {
		failure = stuck(r.analysis, r.project, htn.Outcome{}, failure)
	}
	return t, r.advise(ctx, d.network, failure)
}

// until bounds a search by the clock, but always leaves it time for a first plan.
func until(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	const least = 20 * time.Millisecond
	return context.WithTimeout(ctx, max(time.Until(deadline), least))
}

func describe(clock *request.Clock, t *timetable) string {
	if !t.Found() {
		return t.Status.String()
	}
	return t.Status.String() + ", " + clock.SayLength(t.Makespan)
}

// whyNot says why a network got no times.
func (r *run) whyNot(n *request.Network, t *timetable) *Failure {
	if t.Status == solver.Infeasible && t.Fault != nil {
		return explain(r.analysis, n, *t.Fault)
	}
	return &Failure{Reason: notFound + " Allow more with constraints.time_limit_ms, or loosen the deadlines, lags or capacities.", Analysis: r.analysis}
}

// hasChoices reports whether any activity has several modes, or a crew to be picked.
func hasChoices(p *model.Problem) bool {
	return slices.ContainsFunc(p.Activities, func(a model.Activity) bool { return len(a.Modes) > 1 || len(a.Modes[0].Needs) > 0 })
}
