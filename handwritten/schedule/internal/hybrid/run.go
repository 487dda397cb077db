package hybrid

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/report"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
	"github.com/tenon/tenon/handwritten/schedule/internal/temporal"
)

// run is the planning of one problem.
type run struct {
	*Coordinator
	project  *compile.Project
	previous []gen.Row
	layout   network.Options
	budget   budget
	seed     uint64
	analysis gen.Analysis
	// mentioned holds the ids that a revision reports on or updates.
	mentioned map[string]bool
}

func (c *Coordinator) begin(problem *gen.Problem, options compile.Options) (*run, error) {
	started := time.Now()
	project, err := c.Domain.Compile(problem, options)
	if err != nil {
		return nil, report.Refusal(problem.ScheduleName, err)
	}
	c.Logging.Note("domain", "%d activities with %d dependencies, %d resources, %d actions and %d tasks",
		project.Activities, project.Dependencies, len(project.Resources), len(project.Library.Actions()), len(project.Library.Tasks()))
	c.Logging.Note("state", "%d fluents are set", len(project.Initial))
	c.Logging.Progress(0.02, "planning")
	return &run{
		Coordinator: c, project: project, analysis: report.Begin(project),
		budget: newBudget(started, &problem.Options, project.Activities), seed: uint64(problem.Options.SeedOrDefault()),
	}, nil
}

func (r *run) plan(ctx context.Context) (Plan, error) {
	plan, err := r.solve(ctx)
	analysis := &plan.Result.Analysis
	if failure, ok := errors.AsType[*report.Failure](err); ok {
		analysis = &failure.Analysis
	}
	if clock := r.project.Dated; clock != nil {
		analysis.Warnings = append(analysis.Warnings, clock.Warnings()...)
	}
	if trace := r.project.Source.Options.Trace; trace != nil && *trace {
		analysis.Trace = r.Logging.Lines()
	}
	plan.Problem = *r.project.Source
	return plan, report.Refusal(r.project.Source.ScheduleName, err)
}

func (r *run) solve(ctx context.Context) (Plan, error) {
	if project := r.project; len(project.Items)+len(project.Begun) == 0 && project.Final == nil {
		r.Logging.Note("planning", "there is nothing to do, and so the empty plan")
		if r.analysis.Suggestions = r.unusedResources(); project.Now.Set {
			report.AddChanges(&r.analysis, project, r.previous, nil)
		}
		return Plan{Result: report.Empty(r.analysis)}, nil
	}
	decide := r.decide
	if r.project.Now.Set {
		decide = r.decideAgain
	}
	d, err := decide(ctx)
	if err != nil {
		return Plan{}, err
	}
	t, err := r.level(ctx, d)
	if err != nil {
		return Plan{}, err
	}
	if err := r.Execution.Walk(d.network, &t, r.State.Open(r.project.Initial)); err != nil {
		return Plan{}, fmt.Errorf("the planner made a wrong plan: %w", err)
	}
	r.Logging.Note("execution", "stepped through the plan: the conditions of %d steps hold at their times", len(d.network.Plan.Sequence))
	return r.conclude(ctx, d, &t)
}

// level finds the times of the steps that were decided on.
func (r *run) level(ctx context.Context, d *decision) (temporal.Timetable, error) {
	options := r.budget.levelling()
	if options.Seed = r.seed; d.trial != nil {
		options.WarmStart = &d.trial.Plan
	}
	options.Progress = func(p solver.Progress) { r.Logging.Progress(0.1+0.8*p.Fraction, p.Phase) }
	r.Logging.Progress(0.1, "scheduling")
	limited, cancel := until(ctx, r.budget.levelBy)
	defer cancel()
	t, err := r.Temporal.Solve(limited, d.network, &options)
	if err != nil {
		return t, err
	}
	r.Logging.Note("temporal", "%d steps and %d links: %s", len(d.network.Leaves), len(d.network.Base.Links), r.describe(&t))
	if temporal.Found(&t) {
		return t, nil
	}
	failure := r.refusal(d.network, &t)
	if !d.certain() && t.Status == solver.Infeasible {
		failure = report.Stuck(r.analysis, r.project, htn.Outcome{}, failure)
	}
	return t, r.advise(ctx, d.network, failure)
}

// until bounds a search by the clock, but always leaves it time for a first plan.
func until(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	const least = 20 * time.Millisecond
	return context.WithTimeout(ctx, max(time.Until(deadline), least))
}

func (r *run) describe(t *temporal.Timetable) string {
	if !temporal.Found(t) {
		return t.Status.String()
	}
	return t.Status.String() + ", " + report.Length(r.project, r.project.Clock.Length(t.Makespan, false))
}

// refusal says why a network got no times.
func (r *run) refusal(n *network.Network, t *temporal.Timetable) *report.Failure {
	if t.Status == solver.Infeasible && t.Fault != nil {
		return report.Explain(r.analysis, n, *t.Fault)
	}
	return &report.Failure{Reason: report.NotFound + " Allow more with constraints.time_limit_ms, or loosen the deadlines, lags or capacities.", Analysis: r.analysis}
}

// conclude reports on a plan that has its times.
func (r *run) conclude(ctx context.Context, d *decision, t *temporal.Timetable) (Plan, error) {
	n, a := d.network, &r.analysis
	r.Logging.Progress(0.9, "analysing")
	if err := r.Temporal.AddFloats(n, t); err != nil {
		return Plan{}, err
	}
	rows := report.Rows(n, t)
	report.AddTimes(a, n, t)
	overloads, err := r.beforeLevelling(ctx, a, n, t)
	if err != nil {
		return Plan{}, err
	}
	if err := r.addBound(ctx, d, t); err != nil {
		return Plan{}, err
	}
	finishes, err := temporal.Finishes(ctx, n, t, r.seed)
	if err != nil {
		return Plan{}, err
	}
	if report.AddRisk(a, r.project, finishes); r.project.Now.Set {
		report.AddChanges(a, r.project, r.previous, rows)
		report.AddMisses(a, n, rows)
		report.WarnOverdue(a, r.project, rows, r.mentioned)
	}
	a.Method = method(n, len(overloads) > 0)
	if a.Suggestions, err = r.suggest(ctx, n, t, overloads); err != nil {
		return Plan{}, err
	}
	bestForMethods := t.Status == solver.Optimal && d.certain() && !n.Narrowed && choseMethods(n.Plan)
	return Plan{Result: report.Success(r.project, rows, *a, bestForMethods), Implied: n.Implied()}, nil
}

// beforeLevelling records the critical path's length and the overloads of the
// earliest times. The timetable, whose modes they are in, may be nil.
func (r *run) beforeLevelling(ctx context.Context, a *gen.Analysis, n *network.Network, t *temporal.Timetable) ([]temporal.Overload, error) {
	modal := hasModes(n)
	if t != nil && !modal && len(n.Base.Resources) == 0 && !r.project.Now.Set {
		a.CriticalPathLength = a.Makespan
		return nil, nil
	}
	earliest, err := r.Temporal.Earliest(ctx, n, nil)
	if err != nil || !temporal.Found(&earliest) {
		return nil, err
	}
	if a.CriticalPathLength = r.project.Clock.Length(earliest.Makespan, false); modal && t != nil {
		if earliest, err = r.Temporal.Earliest(ctx, n, t.Plan.Modes); err != nil || !temporal.Found(&earliest) {
			return nil, err
		}
	}
	overloads := temporal.Overloads(n, &earliest)
	report.AddOverloads(a, n, overloads)
	r.Logging.Note("temporal", "the critical path takes %s, with %d overloads", report.Length(r.project, a.CriticalPathLength), len(overloads))
	return overloads, nil
}

// addBound records what is proved of the plan's length. What the solver proves
// holds only of the steps and orders that it was given, so where there was a
// choice of those, the bound is that of the outline that all the choices share.
func (r *run) addBound(ctx context.Context, d *decision, t *temporal.Timetable) error {
	n, a := d.network, &r.analysis
	bound := t.LowerBound
	a.Optimal = t.Status == solver.Optimal && !n.Base.Target.Set
	called := slices.ContainsFunc(n.Plan.Steps, func(s htn.Step) bool { return s.Item != nil && s.Item.Call != nil })
	if called || choseMethods(n.Plan) || !d.certain() || n.Narrowed {
		outline, err := network.Build(r.project, htn.Outline(r.problem()), r.layout)
		if err != nil {
			return err
		}
		if outline.Narrowed {
			outline.Base.Links, outline.LagCalendars = nil, nil
		}
		earliest, err := r.Temporal.Earliest(ctx, outline, nil)
		if err != nil {
			return err
		}
		bound, a.Optimal = earliest.Makespan, false
	}
	if a.Optimal {
		bound = t.Makespan
	}
	a.LowerBound = r.project.Clock.Length(min(bound, t.Makespan), false)
	a.Optimal = a.Optimal || bound >= t.Makespan && t.Lateness == 0
	return nil
}

func choseMethods(plan *htn.Plan) bool {
	return slices.ContainsFunc(plan.Steps, func(s htn.Step) bool { return s.Item != nil && len(s.Item.Methods) > 1 })
}

func method(n *network.Network, overloaded bool) string {
	name := report.CriticalPathMethod
	if overloaded && n.Project.Source.Options.LevelResourcesOrDefault() {
		name += " with resource levelling"
	}
	if len(n.Leaves) < len(n.Steps) || len(n.Plan.Sequence) > 0 {
		name = "Hierarchical Task Network (HTN) planning, then " + name
	}
	return name
}
