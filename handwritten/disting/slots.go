package disting

import (
	"context"
	"fmt"

	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h handler) SearchAlgorithms(ctx context.Context, in api.SearchAlgorithmsInput) (api.SearchResult, error) {
	return run(ctx, h, func(c session.Call) (api.SearchResult, error) {
		found, err := c.Search(ctx, text(in.Query))
		if err != nil {
			return api.SearchResult{}, err
		}
		first := min(int(in.OffsetOrDefault()), len(found))
		end := min(first+int(in.LimitOrDefault()), len(found))
		result := api.SearchResult{
			Message:   fmt.Sprintf("Found %s.", words.Count(len(found), "algorithm")),
			Data:      api.Matches{Total: wide(len(found)), Algorithms: each(found[first:end], libraryEntry)},
			Simulated: ifTrue(c.Simulated), Warnings: c.Warnings(),
		}
		if end < len(found) {
			result.Data.NextOffset = new(wide(end))
			result.Message += fmt.Sprintf(" Give offset %d for more.", end)
		} else if len(found) == 0 {
			result.Message += " Leave query out to list them all."
		}
		return result, nil
	})
}

func libraryEntry(a sysex.Algorithm) api.LibraryEntry {
	return api.LibraryEntry{GUID: a.GUID, Name: a.Name, IsPlugin: ifTrue(a.Plugin), Specifications: each(a.Specifications, specification)}
}

func specification(s sysex.Specification) api.Specification {
	result := api.Specification{Name: s.Name, MinValue: wide(s.Min), MaxValue: wide(s.Max), DefaultValue: wide(s.Default)}
	if s.Type == sysex.Seconds {
		result.Suffix = new("s")
	}
	return result
}

func (h handler) AddAlgorithm(ctx context.Context, in api.AddAlgorithmInput) (api.SlotResult, error) {
	return h.arrange(ctx, in.RequestID, in, "Added %s in slot %d.", func(c session.Call) (editor.Placed, error) {
		choice := editor.Choice{GUID: text(in.AlgorithmGUID), Name: text(in.AlgorithmName)}
		return c.Add(ctx, choice, optionalInt(in.SlotIndex), each(in.Specifications, narrow))
	})
}

func (h handler) RemoveAlgorithm(ctx context.Context, in api.RemoveAlgorithmInput) (api.SlotResult, error) {
	return h.arrange(ctx, in.RequestID, in, "Removed %s from slot %d.", func(c session.Call) (editor.Placed, error) {
		return c.Remove(ctx, int(in.SlotIndex), in.ConfirmOrDefault())
	})
}

func (h handler) MoveAlgorithm(ctx context.Context, in api.MoveAlgorithmInput) (api.SlotResult, error) {
	return h.arrange(ctx, in.RequestID, in, "%s is now in slot %d.", func(c session.Call) (editor.Placed, error) {
		return c.Move(ctx, int(in.SlotIndex), int(in.ToSlotIndex))
	})
}

// arrange makes an edit to the slots and adds the routing that it leaves.
func (h handler) arrange(ctx context.Context, id *string, in any, format string, edit func(session.Call) (editor.Placed, error)) (api.SlotResult, error) {
	return runOnce(ctx, h, id, in, func(c session.Call) (api.SlotResult, error) {
		placed, err := edit(c)
		if err != nil {
			return api.SlotResult{}, err
		}
		data := api.SlotChange{
			SlotIndex: wide(placed.Index), Algorithm: algorithm(placed.Identity), SlotCount: wide(placed.SlotCount),
			Specifications: each(placed.Specifications, wide), ParameterNames: placed.Names,
		}
		if r, err := c.Routing(ctx); err != nil {
			c.WarnOfUnreadRouting(err)
		} else {
			data.Routing = new(routing(r))
		}
		return api.SlotResult{
			Message: fmt.Sprintf(format, placed.Identity, placed.Index),
			Data:    data, Simulated: ifTrue(c.Simulated), Warnings: c.Warnings(),
		}, nil
	})
}
