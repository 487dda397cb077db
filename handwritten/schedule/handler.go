package schedule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/fit"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/words"
	"github.com/tenon/tenon/handwritten/schedule/internal/planner"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/storage"
)

type handler struct {
	shelf *storage.Shelf
}

func (h *handler) ScheduleActivities(ctx context.Context, in gen.Request) (gen.Result, error) {
	return h.plan(ctx, request.Problem(in), request.FromRequest, planOptions{})
}

func (h *handler) ConvertActivities(ctx context.Context, in gen.Request) (gen.ConvertActivitiesOutput, error) {
	problem := request.Problem(in)
	analysis, err := planner.Check(&problem, request.FromRequest, traceOf(ctx))
	if err != nil {
		return gen.ConvertActivitiesOutput{}, err
	}
	return gen.ConvertActivitiesOutput{
		Status: gen.StatusSuccess, Problem: problem,
		Reason:   "Converted " + words.Count(int(analysis.ActivitiesAnalyzed), "activity") + "; pass the problem to run_planner",
		Analysis: gen.Conversion{ActivitiesAnalyzed: analysis.ActivitiesAnalyzed, DependenciesFound: analysis.DependenciesFound, Warnings: analysis.Warnings},
	}, nil
}

func (h *handler) RunPlanner(ctx context.Context, in gen.RunPlannerInput) (gen.Result, error) {
	request.Respell(&in.Problem)
	return h.plan(ctx, in.Problem, request.FromProblem, planOptions{})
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
func (h *handler) plan(ctx context.Context, problem gen.Problem, origin request.Origin, options planOptions) (gen.Result, error) {
	plan, err := planner.Plan(ctx, problem, origin, traceOf(ctx))
	if failure, ok := errors.AsType[*planner.Failure](err); ok && options.Review != nil {
		failure.Analysis.Warnings = append(options.Review(nil), failure.Analysis.Warnings...)
	}
	if err != nil {
		return gen.Result{}, err
	}
	var warnings []string
	if options.Review != nil {
		warnings = options.Review(plan.Result.Schedule)
	}
	plan.Result.Analysis.Warnings = append(warnings, plan.Result.Analysis.Warnings...)
	saved, err := h.shelf.Save(ctx, plan, storage.SaveOptions{KeepStored: options.KeepStored, Baseline: plan.Agreed(options.Baseline)})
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

func traceOf(ctx context.Context) *planner.Trace {
	return &planner.Trace{Logger: runtime.Logger(ctx), Report: func(fraction float64, phase string) { runtime.Progress(ctx, fraction, 1, phase) }}
}

func (h *handler) Failure(ctx context.Context, failure runtime.Failure) gen.Failure {
	var analysis gen.Analysis
	if known, ok := errors.AsType[*planner.Failure](failure.Err); ok {
		analysis = known.Analysis
	} else {
		analysis = planner.Blank(nameIn(failure.Arguments))
	}
	analysis.Warnings = slices.Concat(runtime.Warnings(ctx), analysis.Warnings)
	return gen.Failure{Status: gen.StatusError, Reason: fit.Text(failure.Message, storage.AnalysisBytes), Analysis: shorten(analysis)}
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
