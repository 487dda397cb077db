// Package planner makes plans, and speaks of them, or of why there is none, in the request's terms.
//
// [Plan] and [Replan] each make a run. It has htn propose steps and a judge pick a [candidate] (decide.go), has
// the solver time that (level.go, revise.go), and then writes a report (report.go) with suggestions (suggest.go).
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
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// run is the planning of one problem.
type run struct {
	*Trace
	budget
	project *request.Project
	clock   *request.Clock
	// events is nil for a first plan.
	events   *request.Revision
	seed     uint64
	analysis gen.Analysis
	// chooses is set if any activity has several methods.
	chooses bool
	// soft lets a choice of steps miss deadlines, and loose is as in [request.Project.Lay].
	soft, loose bool
	// mustMiss is set once it is proved that no choice of steps keeps the deadlines.
	mustMiss bool
}

func begin(name string, trace *Trace, read func() (*request.Project, error)) (*run, error) {
	started := time.Now()
	project, err := read()
	if err != nil {
		return nil, refusal(name, err)
	}
	todo, options := &project.Planning, &project.Source.Options
	r := &run{
		Trace: trace, budget: newBudget(started, options, project.Activities), project: project, clock: project.Clock, events: project.Revision,
		seed: uint64(options.SeedOrDefault()), analysis: Blank(name), chooses: slices.ContainsFunc(todo.Items, offersMethods),
	}
	r.analysis.ActivitiesAnalyzed, r.analysis.DependenciesFound, r.analysis.Warnings = int64(project.Activities), int64(project.Dependencies), slices.Clone(project.Warnings)
	r.note("domain", "%d activities with %d dependencies, %d resources, %d actions and %d tasks",
		project.Activities, project.Dependencies, len(project.ResourceNames), len(todo.Domain.Actions), len(todo.Domain.Tasks))
	r.note("state", "%d fluents are set", len(todo.Initial))
	r.progress(0.02, "planning")
	return r, nil
}

// criticalPathMethod is the method of a plan that needed no search.
const criticalPathMethod = "Critical Path Method (CPM)"

// Blank returns the analysis of a request about which nothing is known yet.
func Blank(name string) gen.Analysis {
	return gen.Analysis{ScheduleName: name, Method: criticalPathMethod, HybridPlannerUsed: true}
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
		return r.analysis, r.explain(outline, *fault)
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
	trace.note("execution", "taking in %d reports", len(events.Progress))
	r, err := begin(old.Problem.ScheduleName, trace, func() (*request.Project, error) { return request.Revise(old, events) })
	if err == nil {
		plan, err = r.plan(ctx)
	}
	if err != nil {
		return nil, false, err
	}
	err = r.compare(plan)
	return plan, r.events.Alters(&plan.Result), refusal(plan.Problem.ScheduleName, err)
}

// collectIfLarge frees what one stage of a large plan has left, which the collector would let the next stage pile onto.
func collectIfLarge(activities int) {
	if activities >= gen.LimitActivities/2 {
		runtime.GC()
	}
}

func (r *run) plan(ctx context.Context) (*request.Scheduled, error) {
	plan := &request.Scheduled{Problem: *r.project.Source, Result: gen.Result{Status: gen.StatusSuccess}}
	var err error
	if r.project.Empty() {
		r.note("planning", "there is nothing to do, and so the empty plan")
		r.analysis.Suggestions, r.analysis.Optimal = r.unusedResources(), true
		r.analysis.EmptyPlanReason = new("Empty todo list results in empty plan (valid solution)")
		plan.Result.Reason = "Empty plan successfully generated - valid solution for empty todo list"
	} else {
		var c *candidate
		if c, err = r.solve(ctx); err == nil {
			err = r.report(ctx, c, plan)
		}
	}
	analysis := &plan.Result.Analysis
	if *analysis = r.analysis; failureOf(err) != nil {
		analysis = &failureOf(err).Analysis
	}
	if analysis.Warnings = append(analysis.Warnings, r.clock.Warnings()...); codec.Or(plan.Problem.Options.Trace, false) {
		analysis.Trace = r.Lines()
	}
	// Comparing and storing take as much memory as planning did, so let go of the project first.
	r.project = nil
	collectIfLarge(len(plan.Result.Schedule))
	return plan, refusal(plan.Problem.ScheduleName, err)
}

// solve finds the steps and their times. A revision that has no plan lets go, in turn, of
// the links to work begun and of avoiding failed actions.
func (r *run) solve(ctx context.Context) (*candidate, error) {
	c, err := r.decide(ctx)
	if err == nil {
		err = r.level(ctx, c)
	}
	switch barred := r.project.Planning.Domain.Barred; {
	case failureOf(err) == nil || !r.project.Now.Set:
		return c, err
	case !r.loose && r.project.AnyBegun():
		r.note("execution", "no plan keeps every link to the work begun; letting those go")
		r.loose = true
	case len(barred) > 0:
		clear(barred)
		r.soft, r.loose = false, false
		r.warn("there is no way around an action that failed, so it is tried again")
	default:
		return c, err
	}
	return r.solve(ctx)
}

func failureOf(err error) *Failure {
	failure, _ := errors.AsType[*Failure](err)
	return failure
}

func (r *run) warn(format string, args ...any) {
	r.analysis.Warnings = append(r.analysis.Warnings, fmt.Sprintf(format, args...))
}
