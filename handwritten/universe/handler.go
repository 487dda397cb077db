package universe

import (
	"context"
	"math"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/generated/universe"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
)

type handler struct {
	universes *cosmos.Service
}

func (h handler) GetUniverseState(ctx context.Context, in universe.GetUniverseStateInput) (shared.State, error) {
	record, err := h.universes.Get(ctx, in.UniverseID)
	return record.State, err
}

func (h handler) ListUniverseCommands(ctx context.Context, in universe.ListUniverseCommandsInput) (universe.ListUniverseCommandsOutput, error) {
	if _, err := h.universes.Info(ctx, in.UniverseID); err != nil {
		return universe.ListUniverseCommandsOutput{}, err
	}
	return listCommands(codec.Or(in.Category, ""))
}

func (h handler) SendUniverseCommand(ctx context.Context, in universe.SendUniverseCommandInput) (universe.SendUniverseCommandOutput, error) {
	outcome, err := h.universes.Send(ctx, in.UniverseID, []shared.Command{in.Command}, cosmos.SendOptions{
		IncludeState:    in.IncludeStateOrDefault(),
		ExpectedVersion: in.ExpectedVersion,
		RequestID:       codec.Or(in.RequestID, ""),
		Brief:           !in.IncludeStateOrDefault(),
		Pointer:         func(int) string { return "/command" },
	})
	return universe.SendUniverseCommandOutput{
		Events: outcome.Events, Version: outcome.Version, Warnings: outcome.Warnings, NextState: outcome.State,
	}, err
}

func (h handler) ReadUniverse(ctx context.Context, params universe.UniverseParams) (shared.State, error) {
	record, err := h.universes.Get(ctx, params.UniverseID)
	return record.State, err
}

func (h handler) WatchUniverse(ctx context.Context, params universe.UniverseParams, changed func()) error {
	if _, err := h.universes.Info(ctx, params.UniverseID); err != nil {
		return err
	}
	return h.universes.Watch(ctx, params.UniverseID, changed)
}

func (h handler) CompleteUniverseUniverseID(ctx context.Context, _ string) ([]string, error) {
	all, _, err := h.universes.List(ctx, false, 0, math.MaxInt32)
	ids := make([]string, len(all))
	for i, info := range all {
		ids[i] = info.ID
	}
	return ids, err
}
