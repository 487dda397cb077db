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
	old, changed, err := h.shelf.Answered(ctx, events.ScheduleName, call)
	switch {
	case err != nil:
		return gen.Result{}, err
	case old.Scheduled != nil && changed:
		return h.withAllChanges(ctx, old)
	case old.Scheduled == nil:
		if old, err = h.shelf.Load(ctx, events.ScheduleName, 0); err != nil {
			return gen.Result{}, err
		}
	default:
		// The first call stored no version, so its answer is worked out again from the one that it saw.
		plan, _, err := planner.Replan(ctx, old.Scheduled, events, traceOf(ctx))
		if err != nil {
			return gen.Result{}, err
		}
		return asVersion(plan.Result, old, false), nil
	}
	plan, changed, err := planner.Replan(ctx, old.Scheduled, events, traceOf(ctx))
	if err != nil {
		return gen.Result{}, err
	}
	result := plan.Result
	if codec.Or(events.DryRun, false) {
		result.Reason += " (a dry run: nothing was stored)"
		return result, nil
	}
	if a := &plan.Result.Analysis; len(a.Changes) > storedChanges {
		a.Truncated = &gen.Truncation{Lists: map[string]int64{"changes": int64(len(a.Changes))}, Rest: "query_schedule with compare_to lists all the changes."}
		a.Changes = slices.Clone(a.Changes[:storedChanges])
	} else if !changed {
		plan = nil
	}
	if err := h.shelf.Revise(ctx, old, plan, call); err != nil {
		return gen.Result{}, notStored(ctx, err)
	}
	return asVersion(result, old, changed), nil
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

// asVersion numbers the result of a replan, which makes no version if it changes nothing.
func asVersion(result gen.Result, old storage.Version, changed bool) gen.Result {
	if result.Analysis.Version = new(old.Number + 1); !changed {
		result.Analysis.Version = &old.Number
		result.Reason += fmt.Sprintf(" (version %d stands)", old.Number)
	}
	return result
}
