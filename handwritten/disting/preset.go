package disting

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime/fit"
	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// leanestParameter is fewer bytes than any parameter takes in a result.
const leanestParameter = 60

func (h handler) GetCurrentPreset(ctx context.Context, in api.GetCurrentPresetInput) (api.Preset, error) {
	return run(ctx, h, func(c session.Call) (api.Preset, error) {
		preset, err := c.Preset(ctx, optionalInt(in.SlotIndex))
		if err != nil {
			return api.Preset{}, err
		}
		details := candidateDetails(in.Detail, preset)
		if details[0] == api.DetailPatch {
			patch, err := c.Patch(ctx, preset)
			result := fullestThatFits(c, preset, details)
			result.Patch = &api.Patch{Name: patch.Name, Slots: each(patch.Slots, patchSlot)}
			return result, err
		} else if details[0] != api.DetailSummary {
			if err := c.Describe(ctx, &preset); err != nil {
				return api.Preset{}, err
			}
		}
		return fullestThatFits(c, preset, details), nil
	})
}

// candidateDetails spares the module from describing parameters that could not be shown.
func candidateDetails(asked *api.Detail, preset editor.Preset) []api.Detail {
	parameters := 0
	for _, slot := range preset.Slots {
		parameters += len(slot.Values)
	}
	switch {
	case asked != nil:
		return []api.Detail{*asked}
	case parameters*leanestParameter > api.LimitPresetBytes:
		return []api.Detail{api.DetailSummary}
	default:
		return []api.Detail{api.DetailFull, api.DetailCompact, api.DetailSummary}
	}
}

func fullestThatFits(c session.Call, preset editor.Preset, details []api.Detail) api.Preset {
	// The runtime may yet add a warning about a dropped null.
	const room = api.LimitPresetBytes - 200
	result := presetResult(preset, details[0])
	result.Simulated, result.Warnings = ifTrue(c.Simulated), c.Warnings()
	if len(details) == 1 || fit.Size(&result, api.EncodePreset) < room {
		return result
	}
	return fullestThatFits(c, preset, details[1:])
}

func presetResult(preset editor.Preset, detail api.Detail) api.Preset {
	result := api.Preset{
		Message:    fmt.Sprintf("%q has %s.", preset.Name, words.Count(preset.SlotCount, "slot")),
		PresetName: preset.Name, Detail: detail, SlotCount: wide(preset.SlotCount),
	}
	switch detail {
	case api.DetailCompact:
		result.Message += " An enum's labels are enum_lists[enum_list]. Give slot_index for one slot in full."
	case api.DetailPatch:
		result.Message += " build_preset takes patch as its arguments."
	case api.DetailSummary:
		result.Message += " Give slot_index for one slot's parameters."
	}
	for _, view := range preset.Slots {
		slot := api.PresetSlot{
			SlotIndex: wide(view.Index), Algorithm: algorithm(view.Identity),
			Specifications: each(view.Specifications, wide), ParameterCount: wide(len(view.Values)),
		}
		switch detail {
		case api.DetailFull:
			slot.Parameters = each(view.Readings, fullParameter)
		case api.DetailCompact:
			slot.Parameters = each(view.Readings, func(r editor.Reading) api.PresetParameter { return compactParameter(r, &result.EnumLists) })
		}
		result.Slots = append(result.Slots, slot)
	}
	return result
}

func fullParameter(r editor.Reading) api.PresetParameter {
	w := wordingOf(r)
	return api.PresetParameter{
		ParameterNumber: wide(r.Number), Name: r.Name, Value: r.Display(r.Raw),
		MinValue: new(r.Display(r.Min)), MaxValue: new(r.Display(r.Max)), DefaultValue: new(r.Display(r.Default)),
		Unit: new(wide(r.Unit)), Suffix: w.suffix, Text: ifAny(r.Text),
		IsEnum: w.isEnum, EnumValues: w.labels, EnumValue: w.label, IsDisabled: ifTrue(r.Disabled),
	}
}

// compactParameter adds an enum's labels to lists, unless they are there.
func compactParameter(r editor.Reading, lists *[][]string) api.PresetParameter {
	p := fullParameter(r)
	p.DefaultValue, p.Unit = nil, nil
	if !r.IsEnum() {
		return p
	}
	at := slices.IndexFunc(*lists, func(list []string) bool { return slices.Equal(list, p.EnumValues) })
	if at < 0 {
		at, *lists = len(*lists), append(*lists, p.EnumValues)
	}
	p.EnumValues, p.EnumList = nil, new(wide(at))
	// The list itself shows the range, unless some of it cannot be chosen.
	if r.Min == 0 {
		p.MinValue = nil
	}
	if r.Max == len(r.Labels)-1 {
		p.MaxValue = nil
	}
	return p
}
