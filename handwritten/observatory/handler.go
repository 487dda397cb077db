package observatory

import (
	"context"
	"fmt"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/fit"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/geometry"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
	"github.com/tenon/tenon/handwritten/internal/cosmos/query"
	"github.com/tenon/tenon/handwritten/internal/cosmos/render"
	"github.com/tenon/tenon/handwritten/internal/page"
)

type handler struct {
	universes *cosmos.Service
	viewer    *page.Page
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func summary(info cosmos.Info) observatory.UniverseSummary {
	s := observatory.UniverseSummary{
		ID: info.ID, Name: info.Name, Version: info.Version, Bodies: info.Bodies,
		CreatedAt: timestamp(info.CreatedAt), UpdatedAt: timestamp(info.UpdatedAt), DeletedBy: graph.OrNull(info.DeletedBy),
	}
	if !info.DeletedAt.IsZero() {
		s.DeletedAt = new(timestamp(info.DeletedAt))
	}
	return s
}

// nextOffset returns where the page after this one starts, or nil at the end.
func nextOffset(offset int64, length int, total int64) *int64 {
	if next := offset + int64(length); length > 0 && next < total {
		return &next
	}
	return nil
}

func (h handler) ListUniverses(ctx context.Context, in observatory.ListUniversesInput) (observatory.ListUniversesOutput, error) {
	infos, total, err := h.universes.List(ctx, in.DeletedOrDefault(), int(in.OffsetOrDefault()), int(in.LimitOrDefault()))
	out := observatory.ListUniversesOutput{Total: int64(total)}
	for _, info := range infos {
		out.Universes = append(out.Universes, summary(info))
	}
	out.Universes = out.Universes[:fit.Count(out.Universes, observatory.LimitPageBytes, observatory.EncodeUniverseSummary)]
	out.NextOffset = nextOffset(in.OffsetOrDefault(), len(out.Universes), out.Total)
	return out, err
}

func (h handler) DeleteUniverse(ctx context.Context, in observatory.DeleteUniverseInput) (observatory.DeleteUniverseOutput, error) {
	remove := h.universes.Delete
	if in.PurgeOrDefault() {
		remove = h.universes.Purge
	}
	info, err := remove(ctx, in.UniverseID, in.ExpectedVersion)
	return observatory.DeleteUniverseOutput{Deleted: summary(info), Purged: in.PurgeOrDefault()}, err
}

func (h handler) QueryUniverse(ctx context.Context, in observatory.QueryUniverseInput) (out observatory.QueryUniverseOutput, err error) {
	err = h.universes.Read(ctx, in.UniverseID, func(view *cosmos.View) error {
		found, err := query.Run(view, query.Query{
			Kind: graph.Kind(in.KindOrDefault()), IDs: in.IDs, Type: codec.Or(in.Type, ""), Name: codec.Or(in.Name, ""),
			ParentID: codec.Or(in.ParentID, ""), SystemID: codec.Or(in.SystemID, ""), GroupID: codec.Or(in.GroupID, ""), Roots: in.RootsOrDefault(),
			Fields: in.Fields, Time: in.Time,
			Offset: int(in.OffsetOrDefault()), Limit: int(in.LimitOrDefault()), MaxBytes: observatory.LimitPageBytes,
		})
		if err != nil {
			return err
		}
		out = observatory.QueryUniverseOutput{
			Version: view.Info.Version, Time: found.Time, Counts: map[string]int64{}, Total: int64(found.Total), Items: found.Items,
			NextOffset: nextOffset(in.OffsetOrDefault(), len(found.Items), int64(found.Total)), Warnings: found.Warnings,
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
		return observatory.SendUniverseCommandsOutput{}, runtime.CodeTooLarge.Errorf("/commands: %d commands are over the limit of %d in one call; send them in several",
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
	out := observatory.RevertUniverseOutput{Version: done.Version, RevertedTo: codec.Or(in.Version, done.Version), ChangeCount: done.ChangeCount}
	if done.Restored {
		out.Restored = &done.Restored
	}
	return out, err
}

func (h handler) SetOrbit(ctx context.Context, in observatory.SetOrbitInput) (observatory.SetOrbitOutput, error) {
	given := in.Elements
	el := geometry.Elements{
		A: given.A, E: codec.Or(given.E, 0), I: codec.Or(given.I, 0), Node: codec.Or(given.Node, 0),
		ArgPeriapsis: codec.Or(given.ArgPeriapsis, 0), MeanAnomaly: codec.Or(given.MeanAnomaly, 0), Period: codec.Or(given.Period, 0),
	}
	outcome, err := h.universes.SetOrbit(ctx, in.UniverseID, in.ID, el, in.ExpectedVersion)
	return observatory.SetOrbitOutput{
		Version: outcome.Version, Periapsis: el.Periapsis(), Apoapsis: el.Apoapsis(), Events: outcome.Events, Warnings: outcome.Warnings,
	}, err
}

func (h handler) ReadViewer(context.Context) (runtime.Contents, error) { return h.viewer.View() }

func (h handler) ReadScene(ctx context.Context, params observatory.SceneParams) (observatory.Scene, error) {
	return h.universes.Scene(ctx, params.UniverseID)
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
