package observatory

import (
	"context"
	"fmt"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/generated/shared"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/cosmos/query"
	"github.com/tenon/tenon/handwritten/internal/cosmos/reducer"
	"github.com/tenon/tenon/handwritten/internal/cosmos/render"
)

type handler struct {
	universes *cosmos.Service
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func summary(info cosmos.Info) observatory.UniverseSummary {
	return observatory.UniverseSummary{
		ID: info.ID, Name: info.Name, Version: info.Version, Bodies: info.Bodies,
		CreatedAt: timestamp(info.CreatedAt), UpdatedAt: timestamp(info.UpdatedAt),
	}
}

// nextOffset returns where the page after this one starts, or nil at the end.
func nextOffset(offset int64, length int, total int64) *int64 {
	if next := offset + int64(length); length > 0 && next < total {
		return &next
	}
	return nil
}

func (h handler) CreateUniverse(ctx context.Context, in observatory.CreateUniverseInput) (observatory.CreateUniverseOutput, error) {
	state := codec.Or(in.State, shared.PartialState{})
	info, err := h.universes.Create(ctx, in.Name, state, codec.Or(in.RequestID, ""))
	s := summary(info)
	return observatory.CreateUniverseOutput{
		ID: s.ID, Name: s.Name, Version: s.Version, Bodies: s.Bodies, CreatedAt: s.CreatedAt, UpdatedAt: s.UpdatedAt,
		Warnings: reducer.Dropped(&state),
	}, err
}

func (h handler) ListUniverses(ctx context.Context, in observatory.ListUniversesInput) (observatory.ListUniversesOutput, error) {
	page, total, err := h.universes.List(ctx, int(in.OffsetOrDefault()), int(in.LimitOrDefault()))
	out := observatory.ListUniversesOutput{Total: int64(total)}
	for _, info := range page {
		out.Universes = append(out.Universes, summary(info))
	}
	out.Universes = out.Universes[:cosmos.Fit(out.Universes, observatory.LimitPageBytes)]
	out.NextOffset = nextOffset(in.OffsetOrDefault(), len(out.Universes), out.Total)
	return out, err
}

func (h handler) DeleteUniverse(ctx context.Context, in observatory.DeleteUniverseInput) (observatory.DeleteUniverseOutput, error) {
	info, err := h.universes.Delete(ctx, in.UniverseID, in.ExpectedVersion)
	return observatory.DeleteUniverseOutput{Deleted: summary(info)}, err
}

func (h handler) QueryUniverse(ctx context.Context, in observatory.QueryUniverseInput) (out observatory.QueryUniverseOutput, err error) {
	err = h.universes.Read(ctx, in.UniverseID, func(view *cosmos.View) error {
		page, err := query.Run(view, query.Query{
			Kind: graph.Kind(in.KindOrDefault()), IDs: in.IDs, Type: codec.Or(in.Type, ""), Name: codec.Or(in.Name, ""),
			ParentID: codec.Or(in.ParentID, ""), SystemID: codec.Or(in.SystemID, ""), GroupID: codec.Or(in.GroupID, ""), Roots: in.RootsOrDefault(),
			Fields: in.Fields, Time: in.Time,
			Offset: int(in.OffsetOrDefault()), Limit: int(in.LimitOrDefault()), MaxBytes: observatory.LimitPageBytes,
		})
		if err != nil {
			return err
		}
		out = observatory.QueryUniverseOutput{
			Version: view.Info.Version, Time: page.Time, Counts: map[string]int64{}, Total: int64(page.Total), Items: page.Items,
			NextOffset: nextOffset(in.OffsetOrDefault(), len(page.Items), int64(page.Total)), Warnings: page.Warnings,
		}
		for _, kind := range graph.Entities {
			if out.Counts[string(kind)], err = view.Count(kind); err != nil {
				return err
			}
		}
		return nil
	})
	return out, err
}

func (h handler) SendUniverseCommands(ctx context.Context, in observatory.SendUniverseCommandsInput) (observatory.SendUniverseCommandsOutput, error) {
	if len(in.Commands) > observatory.LimitBatchCommands {
		return observatory.SendUniverseCommandsOutput{}, fmt.Errorf("/commands: %d commands are over the limit of %d in one call; send them in several",
			len(in.Commands), observatory.LimitBatchCommands)
	}
	outcome, err := h.universes.Send(ctx, in.UniverseID, in.Commands, cosmos.SendOptions{
		DryRun:          in.DryRunOrDefault(),
		ExpectedVersion: in.ExpectedVersion,
		RequestID:       codec.Or(in.RequestID, ""),
		Brief:           true,
		Pointer:         func(i int) string { return fmt.Sprintf("/commands/%d", i) },
	})
	out := observatory.SendUniverseCommandsOutput{
		Events: outcome.Events, Version: outcome.Version, PreviousVersion: outcome.PreviousVersion,
		DryRun: in.DryRunOrDefault(), Warnings: outcome.Warnings,
	}
	if outcome.OmittedEvents > 0 {
		out.OmittedEvents = &outcome.OmittedEvents
	}
	return out, err
}

func (h handler) RevertUniverse(ctx context.Context, in observatory.RevertUniverseInput) (observatory.RevertUniverseOutput, error) {
	done, err := h.universes.Revert(ctx, in.UniverseID, in.Version, in.ExpectedVersion, codec.Or(in.RequestID, ""))
	return observatory.RevertUniverseOutput{Version: done.Version, RevertedTo: in.Version, ChangeCount: done.ChangeCount}, err
}

func (h handler) RenderUniverse(ctx context.Context, in observatory.RenderUniverseInput) ([]runtime.Content, error) {
	var scene *render.Scene
	err := h.universes.Read(ctx, in.UniverseID, func(view *cosmos.View) (err error) {
		scene, err = render.Gather(view, codec.Or(in.SystemID, ""), codec.Or(in.Time, view.Info.Time))
		return err
	})
	if err != nil {
		return nil, err
	}
	picture, caption, err := scene.Draw(ctx, int(in.SizeOrDefault()), render.Scale(in.ScaleOrDefault()))
	if err != nil {
		return nil, err
	}
	return []runtime.Content{runtime.Image{MIMEType: "image/png", Data: picture}, runtime.Text(caption)}, nil
}
