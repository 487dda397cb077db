package schedule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/hybrid"
	"github.com/tenon/tenon/handwritten/schedule/internal/report"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/storage"
)

type handler struct {
	shelf *storage.Shelf
}

func (h *handler) ScheduleActivities(ctx context.Context, in gen.Request) (gen.Result, error) {
	return h.plan(ctx, request.Problem(in), compile.FromRequest, planOptions{})
}

func (h *handler) ConvertActivities(ctx context.Context, in gen.Request) (gen.ConvertActivitiesOutput, error) {
	problem := request.Problem(in)
	analysis, err := coordinator(ctx).Check(ctx, &problem, compile.FromRequest)
	if err != nil {
		return gen.ConvertActivitiesOutput{}, err
	}
	return gen.ConvertActivitiesOutput{
		Status: gen.StatusSuccess, Problem: problem,
		Reason:   "Converted " + report.Count(int(analysis.ActivitiesAnalyzed), "activity", "activities") + "; pass the problem to run_planner",
		Analysis: gen.Conversion{ActivitiesAnalyzed: analysis.ActivitiesAnalyzed, DependenciesFound: analysis.DependenciesFound, Warnings: analysis.Warnings},
	}, nil
}

func (h *handler) RunPlanner(ctx context.Context, in gen.RunPlannerInput) (gen.Result, error) {
	request.Activities(in.Problem.Domain.Activities)
	return h.plan(ctx, in.Problem, compile.FromProblem, planOptions{})
}

// planOptions are what an import adds to planning a problem.
type planOptions struct {
	// Review, unless nil, gives warnings about the plan's rows, or about the problem if there are none.
	Review func([]gen.Row) []string
	// KeepStored numbers the name if it is in use.
	KeepStored bool
	// Baseline has the id, dates, duration and cost that were agreed for some of the activities.
	Baseline []gen.Row
}

// plan plans and stores a problem.
func (h *handler) plan(ctx context.Context, problem gen.Problem, origin compile.Origin, options planOptions) (gen.Result, error) {
	planned, err := coordinator(ctx).Plan(ctx, problem, origin)
	plan := &request.Scheduled{Problem: planned.Problem, Result: planned.Result, Implied: planned.Implied}
	var warnings []string
	if options.Review != nil {
		warnings = options.Review(plan.Result.Schedule)
	}
	if failure, ok := errors.AsType[*report.Failure](err); ok {
		failure.Analysis.Warnings = append(warnings, failure.Analysis.Warnings...)
	}
	if err != nil {
		return gen.Result{}, err
	}
	plan.Result.Analysis.Warnings = append(warnings, plan.Result.Analysis.Warnings...)
	saved, err := h.shelf.Save(ctx, plan, storage.SaveOptions{KeepStored: options.KeepStored})
	if err != nil {
		return gen.Result{}, notStored(ctx, err)
	}
	result := plan.Result
	result.Analysis.ScheduleName, result.Analysis.Version = saved.Name, &saved.Version
	if saved.Displaced > 0 {
		result.Analysis.DisplacedVersion = &saved.Displaced
		result.Analysis.Warnings = slices.Concat([]string{fmt.Sprintf(
			"this displaced version %d of %q; manage_schedule with the action revert brings it back", saved.Displaced, saved.Name)}, result.Analysis.Warnings)
	}
	return answer(ctx, result, problem.Detail), nil
}

func notStored(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("the plan was not stored, so nothing of this call took effect: %w", err)
}

func coordinator(ctx context.Context) *hybrid.Coordinator {
	return hybrid.New(&hybrid.Trace{
		Logger: runtime.Logger(ctx),
		Report: func(fraction float64, phase string) { runtime.Progress(ctx, fraction, 1, phase) },
	})
}

// answer returns as much of a result as was asked for.
func answer(ctx context.Context, result gen.Result, detail *gen.Detail) gen.Result {
	if codec.Or(detail, gen.DetailSummary) == gen.DetailFull {
		return result
	}
	rest := `Nothing was stored, so call again with detail: "full".`
	if a := &result.Analysis; a.Version != nil {
		rest = fmt.Sprintf("Read %s a page at a time, or ask query_schedule about version %d.", gen.PlanURI(gen.PlanParams{ScheduleName: a.ScheduleName, Version: a.Version}), *a.Version)
	}
	var reserved int
	for _, warning := range runtime.Warnings(ctx) {
		reserved += len(warning) + len(warning)/4
	}
	return report.Fit(result, rest, reserved)
}

func (h *handler) Failure(ctx context.Context, failure runtime.Failure) gen.Failure {
	var analysis gen.Analysis
	if known, ok := errors.AsType[*report.Failure](failure.Err); ok {
		analysis = known.Analysis
	} else {
		analysis = report.Blank(nameIn(failure.Arguments))
	}
	analysis.Warnings = slices.Concat(runtime.Warnings(ctx), analysis.Warnings)
	return gen.Failure{Status: gen.StatusError, Reason: report.ShortenReason(failure.Message), Analysis: report.Shorten(analysis)}
}

// nameIn finds the schedule's name in arguments that may be invalid.
func nameIn(arguments json.RawMessage) string {
	type named struct {
		Name string `json:"schedule_name"`
	}
	var in struct {
		named
		Problem named `json:"problem"`
	}
	_ = json.Unmarshal(arguments, &in) // whatever can be read will do
	return fmt.Sprintf("%.200s", in.Name+in.Problem.Name)
}
