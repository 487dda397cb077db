package observatory

import (
	"context"

	"github.com/tenon/tenon/gen/runtime/fit"
	"github.com/tenon/tenon/generated/observatory"
	"github.com/tenon/tenon/handwritten/internal/cosmos"
	"github.com/tenon/tenon/handwritten/internal/cosmos/graph"
)

// detail is how much of a version is shown, in bytes of each part.
type detail struct{ command, events, changes int }

var (
	inList = detail{command: 2_000, events: 500, changes: 1_000}
	alone  = detail{command: observatory.LimitPageBytes / 2, events: 1_000, changes: observatory.LimitPageBytes / 2}
)

func (h handler) GetUniverseHistory(ctx context.Context, in observatory.GetUniverseHistoryInput) (out observatory.GetUniverseHistoryOutput, err error) {
	err = h.universes.Read(ctx, in.UniverseID, func(view *cosmos.View) (err error) {
		if in.Version != nil {
			out, err = oneVersion(view, *in.Version, in.OffsetOrDefault())
		} else {
			out, err = versionsBefore(view, in.Before, in.OffsetOrDefault(), int(in.LimitOrDefault()))
		}
		out.Version = view.Info.Version
		return err
	})
	return out, err
}

func oneVersion(view *cosmos.View, version, offset int64) (observatory.GetUniverseHistoryOutput, error) {
	if err := view.NeedVersion(version); err != nil {
		return observatory.GetUniverseHistoryOutput{}, err
	}
	entry, err := historyEntry(view, version, offset, alone)
	return observatory.GetUniverseHistoryOutput{
		Entries: []observatory.HistoryEntry{entry}, NextOffset: nextOffset(offset, len(entry.Changes), entry.ChangeCount),
	}, err
}

func versionsBefore(view *cosmos.View, before *int64, offset int64, limit int) (out observatory.GetUniverseHistoryOutput, err error) {
	version := view.Info.Version
	if before != nil {
		version = min(version, *before-1)
	}
	for version -= min(offset, version+1); version >= 0 && len(out.Entries) < limit; version-- {
		entry, err := historyEntry(view, version, 0, inList)
		if err != nil {
			return out, err
		}
		out.Entries = append(out.Entries, entry)
	}
	out.Entries = out.Entries[:fit.Count(out.Entries, observatory.LimitPageBytes, observatory.EncodeHistoryEntry)]
	if n := len(out.Entries); n > 0 && out.Entries[n-1].Version > 0 {
		out.NextBefore = &out.Entries[n-1].Version
	}
	return out, nil
}

func historyEntry(view *cosmos.View, version, offset int64, room detail) (observatory.HistoryEntry, error) {
	stored, err := view.Entry(version, room.command)
	if err != nil {
		return observatory.HistoryEntry{}, err
	}
	entry := observatory.HistoryEntry{
		Version: version, At: timestamp(stored.At), Action: observatory.HistoryEntryAction(stored.Action),
		RevertedTo: stored.RevertedTo, ChangeCount: stored.ChangeCount,
		By: graph.OrNull(stored.By), CommandType: graph.OrNull(stored.CommandType),
	}
	if len(stored.Command) > 0 {
		entry.Command = stored.Command
	}
	for _, event := range stored.Events {
		entry.Events = append(entry.Events, cosmos.Abridge(event, room.events))
	}

	const shortestChange = len(`{"kind":"body","id":"a","change":"added"}`)
	changes, err := view.Changes(stored, offset, int64(room.changes/shortestChange))
	for _, change := range changes {
		entry.Changes = append(entry.Changes, observatory.EntityChange{
			Kind: observatory.EntityKind(change.Kind), ID: change.ID, Change: observatory.ChangeType(change.How),
		})
	}
	entry.Changes = entry.Changes[:fit.Count(entry.Changes, room.changes, observatory.EncodeEntityChange)]
	return entry, err
}
