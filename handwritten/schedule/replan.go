package schedule

import (
	"context"
	"errors"
	"fmt"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/replay"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/hybrid"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/storage"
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
	result, err := untilStored(in.ScheduleName, func() (gen.Result, error) {
		var events gen.ReplanScheduleInput
		if _, err := codec.Unmarshal(arguments, &events, gen.DecodeReplanScheduleInput, codec.Options{Trusted: true}); err != nil {
			return gen.Result{}, err
		}
		return h.replan(ctx, &events, call)
	})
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
	old, _, err := h.shelf.Answered(ctx, events.ScheduleName, call)
	if err != nil {
		return gen.Result{}, err
	} else if old.Scheduled != nil {
		return old.Result, nil
	}
	if old, err = h.shelf.Load(ctx, events.ScheduleName, 0); err != nil {
		return gen.Result{}, err
	}
	plan := hybrid.Plan{Result: old.Result, Implied: old.Implied}
	data, _ := codec.Marshal(&old.Problem, gen.EncodeProblem)
	if _, err = codec.Unmarshal(data, &plan.Problem, gen.DecodeProblem, codec.Options{Trusted: true}); err != nil {
		return gen.Result{}, err
	}
	if plan, err = coordinator(ctx).Replan(ctx, plan, events); err != nil {
		return gen.Result{}, err
	}
	if codec.Or(events.DryRun, false) {
		plan.Result.Reason += " (a dry run: nothing was stored)"
		return plan.Result, nil
	}
	plan.Result.Analysis.Version = new(old.Number + 1)
	if err := h.shelf.Revise(ctx, old, &request.Scheduled{Problem: plan.Problem, Result: plan.Result, Implied: plan.Implied}, call); err != nil {
		return gen.Result{}, notStored(ctx, err)
	}
	return plan.Result, nil
}
