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
	"github.com/tenon/tenon/handwritten/schedule/internal/convert"
	"github.com/tenon/tenon/handwritten/schedule/internal/hybrid"
	"github.com/tenon/tenon/handwritten/schedule/internal/plans"
	"github.com/tenon/tenon/handwritten/schedule/internal/report"
)

type handler struct {
	shelf plans.Shelf
}

func (h *handler) ScheduleActivities(ctx context.Context, in gen.Request) (gen.Result, error) {
	return h.plan(ctx, convert.Request(in), compile.FromRequest, nil)
}

func (h *handler) ConvertActivities(ctx context.Context, in gen.Request) (gen.ConvertActivitiesOutput, error) {
	problem := convert.Request(in)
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
	convert.Activities(in.Problem.Domain.Activities)
	return h.plan(ctx, in.Problem, compile.FromProblem, nil)
}

// plan plans and stores a problem. review, unless nil, gives warnings about its rows, or about the problem if there are none.
func (h *handler) plan(ctx context.Context, problem gen.Problem, origin compile.Origin, review func([]gen.Row) []string) (gen.Result, error) {
	plan, err := coordinator(ctx).Plan(ctx, problem, origin)
	var warnings []string
	if review != nil {
		warnings = review(plan.Result.Schedule)
	}
	if failure, ok := errors.AsType[*report.Failure](err); ok {
		failure.Analysis.Warnings = append(warnings, failure.Analysis.Warnings...)
	}
	if err != nil {
		return gen.Result{}, err
	}
	plan.Result.Analysis.Warnings = append(warnings, plan.Result.Analysis.Warnings...)
	return answer(ctx, plan, h.shelf.Save(ctx, recordOf(plan, 0), plans.Request{}))
}

func coordinator(ctx context.Context) *hybrid.Coordinator {
	return hybrid.New(&hybrid.Trace{
		Logger: runtime.Logger(ctx),
		Report: func(fraction float64, phase string) { runtime.Progress(ctx, fraction, 1, phase) },
	})
}

func recordOf(plan hybrid.Plan, version int64) *plans.Record {
	return &plans.Record{Version: version, Problem: plan.Problem, Result: plan.Result, Implied: plan.Implied}
}

// answer returns as much of a plan as was asked for, given how storing it went.
func answer(ctx context.Context, plan hybrid.Plan, saveErr error) (gen.Result, error) {
	rest := `Call again with detail: "full".`
	switch result := &plan.Result; {
	case saveErr == nil:
		rest = fmt.Sprintf(`Read %s a page at a time, or call again with detail: "full".`, gen.PlanURI(gen.PlanParams{ScheduleName: plan.Problem.ScheduleName}))
	case ctx.Err() != nil:
		return gen.Result{}, ctx.Err()
	case !errors.Is(saveErr, errDryRun):
		result.Analysis.Warnings = append([]string{"the plan was not stored, so it cannot be replanned, exported or read later: " + saveErr.Error()}, result.Analysis.Warnings...)
	}
	if codec.Or(plan.Problem.Detail, gen.DetailSummary) == gen.DetailFull {
		return plan.Result, nil
	}
	var reserved int
	for _, warning := range runtime.Warnings(ctx) {
		reserved += len(warning) + len(warning)/4
	}
	return report.Fit(plan.Result, rest, reserved), nil
}

// latest returns the latest stored plan of a name.
func (h *handler) latest(ctx context.Context, name string) (*plans.Record, error) {
	record, _, err := h.shelf.Latest(ctx, name, plans.Request{})
	return record, err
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
