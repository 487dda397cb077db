package disting

import (
	"context"
	"fmt"

	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h handler) GetRouting(ctx context.Context, in api.GetRoutingInput) (api.RoutingResult, error) {
	return run(ctx, h, func(c session.Call) (result api.RoutingResult, err error) {
		r, err := c.Routing(ctx)
		if err != nil {
			return result, err
		}
		flow := routing(r)
		result.Data = api.Overview{Slots: flow.Slots, FreeBuses: flow.FreeBuses}
		result.Message = fmt.Sprintf("The preset has %s.", words.Count(len(r.Slots), "slot"))
		load, err := c.CPU(ctx, len(r.Slots))
		if err != nil {
			return result, err
		}
		if load != nil {
			result.Data.CPU = &api.Load{AudioPercent: wide(load.Audio), OverallPercent: wide(load.Overall), SlotPercent: each(load.Slots, wide)}
			result.Message += fmt.Sprintf(" CPU load is %d%% for audio and %d%% overall.", load.Audio, load.Overall)
		}
		if in.IncludeMappingsOrDefault() {
			var all []editor.Mapped
			all, err = c.Mappings(ctx)
			result.Data.Mappings = append([]api.Mapping{}, each(all, mapping)...)
		}
		result.Simulated, result.Warnings = ifTrue(c.Simulated), c.Warnings()
		return result, err
	})
}

func routing(r editor.Routing) api.Routing {
	labels := func(buses []int) []string { return each(buses, r.Buses.Label) }
	result := api.Routing{FreeBuses: labels(r.Free())}
	for index, s := range r.Slots {
		result.Slots = append(result.Slots, api.SlotRouting{
			SlotIndex: wide(index), Algorithm: algorithm(s.Identity),
			Reads: labels(s.Reads), Writes: labels(s.Writes), Replaces: labels(s.Replaces), MappingReads: labels(s.MappingReads),
		})
	}
	return result
}
