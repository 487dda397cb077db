package schedule

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/hybrid"
	"github.com/tenon/tenon/handwritten/schedule/internal/plans"
)

// errDryRun stands in for the outcome of storing a plan that is not to be stored.
var errDryRun = errors.New("dry run")

// replanAttempts bounds how often a revision starts again because another was stored first.
const replanAttempts = 32

func (h *handler) ReplanSchedule(ctx context.Context, in gen.ReplanScheduleInput) (gen.Result, error) {
	// Replanning takes its input over, so each attempt decodes a copy of its own.
	arguments, err := codec.Marshal(&in, gen.EncodeReplanScheduleInput)
	if err != nil {
		return gen.Result{}, err
	}
	var request plans.Request
	if in.RequestID != nil {
		digest := sha256.Sum256(arguments)
		request = plans.Request{ID: *in.RequestID, Digest: hex.EncodeToString(digest[:])}
	}
	return untilStored(in.ScheduleName, func() (gen.Result, error) {
		var events gen.ReplanScheduleInput
		if _, err := codec.Unmarshal(arguments, &events, gen.DecodeReplanScheduleInput, codec.Options{Trusted: true}); err != nil {
			return gen.Result{}, err
		}
		return h.replan(ctx, &events, request)
	})
}

// untilStored starts a revision again for as long as another is stored first.
func untilStored(name string, revise func() (gen.Result, error)) (gen.Result, error) {
	for range replanAttempts {
		if result, err := revise(); !errors.Is(err, plans.ErrOvertaken) {
			return result, err
		}
	}
	return gen.Result{}, fmt.Errorf("others keep changing plan %q, so this change was not made; try again", name)
}

func (h *handler) replan(ctx context.Context, events *gen.ReplanScheduleInput, request plans.Request) (gen.Result, error) {
	record, repeated, err := h.shelf.Latest(ctx, events.ScheduleName, request)
	if err != nil {
		return gen.Result{}, err
	}
	plan := hybrid.Plan{Problem: record.Problem, Result: record.Result, Implied: record.Implied}
	if repeated {
		return answer(ctx, plan, nil)
	}
	if plan, err = coordinator(ctx).Replan(ctx, plan, events); err != nil {
		return gen.Result{}, err
	}
	if codec.Or(events.DryRun, false) {
		plan.Result.Reason += " (a dry run: nothing was stored)"
		return answer(ctx, plan, errDryRun)
	}
	if err = h.shelf.Save(ctx, recordOf(plan, record.Version), request); errors.Is(err, plans.ErrOvertaken) {
		return gen.Result{}, err
	}
	return answer(ctx, plan, err)
}
