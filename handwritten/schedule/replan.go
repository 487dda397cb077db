package schedule

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/replay"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/planner"
	"github.com/tenon/tenon/handwritten/schedule/internal/storage"
	"github.com/tenon/tenon/handwritten/schedule/internal/tracking"
)

// replanAttempts bounds how often a revision starts again because another was stored first.
const replanAttempts = 32

func (h *handler) ReplanSchedule(ctx context.Context, in gen.ReplanScheduleInput) (gen.Result, error) {
	arguments, err := codec.Marshal(&in, gen.EncodeReplanScheduleInput)
	if err != nil {
		return gen.Result{}, err
	}
	call, err := replay.NewRequest(ctx, codec.Or(in.RequestID, ""), arguments)
	if err != nil {
		return gen.Result{}, err
	}
	result, err := untilStored(in.ScheduleName, func() (gen.Result, error) { return h.replan(ctx, &in, call) })
	return answer(ctx, result, in.Detail), err
}

// untilStored starts a revision again for as long as another is stored first.
func untilStored(name string, revise func() (gen.Result, error)) (gen.Result, error) {
	for range replanAttempts {
		if result, err := revise(); !errors.Is(err, storage.ErrOvertaken) {
			return result, err
		}
	}
	return gen.Result{}, fmt.Errorf("others keep changing plan %q, so this change was not made; try again", name)
}

func (h *handler) replan(ctx context.Context, events *gen.ReplanScheduleInput, call replay.Request) (gen.Result, error) {
	old, err := h.shelf.StartOf(ctx, events.ScheduleName, call)
	if err != nil {
		return gen.Result{}, err
	}
	if old.Made {
		return h.withAllChanges(ctx, old.Version)
	}
	// A repeat of a call that stored no version is worked out again, from the one that it saw.
	plan, changed, err := planner.Replan(ctx, old.Scheduled, events, traceOf(ctx))
	if err != nil {
		return gen.Result{}, err
	}
	result := plan.Result
	switch {
	case codec.Or(events.DryRun, false):
		result.Reason += " (a dry run: nothing was stored)"
		return result, nil
	case changed && !old.Repeated:
		result.Analysis.Version = new(old.Number + 1)
	default:
		plan, result.Analysis.Version = nil, &old.Number
		result.Reason += fmt.Sprintf(" (version %d stands)", old.Number)
	}
	if old.Repeated {
		return result, nil
	}
	if changes := result.Analysis.Changes; len(changes) > storedChanges {
		plan.Result.Analysis.Truncated = &gen.Truncation{Lists: map[string]int64{"changes": int64(len(changes))}, Rest: "query_schedule with compare_to lists all the changes."}
		plan.Result.Analysis.Changes = slices.Clone(changes[:storedChanges])
	}
	if err := h.shelf.Revise(ctx, old.Version, plan, call); err != nil {
		return gen.Result{}, notStored(ctx, err)
	}
	return result, nil
}

// storedChanges is how many of its changes a version keeps. All of them follow from its rows and those of the one before.
const storedChanges = 100

func (h *handler) withAllChanges(ctx context.Context, version storage.Version) (gen.Result, error) {
	result := version.Result
	if result.Analysis.Truncated == nil {
		return result, nil
	}
	before, err := h.shelf.Load(ctx, version.Problem.ScheduleName, version.Number-1)
	if err != nil {
		return result, err
	}
	comparison, err := tracking.Compare(before.Scheduled, version.Scheduled)
	result.Analysis.Changes, result.Analysis.Truncated = comparison.Changes, nil
	return result, err
}
