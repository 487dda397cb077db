package disting

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/fit"
	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h handler) BuildPreset(ctx context.Context, in api.BuildPresetInput) (api.BuildResult, error) {
	patch, err := patchOf(in)
	if err != nil {
		return api.BuildResult{}, runtime.CodeInvalidArguments.Wrap(err)
	}
	dry, request := in.DryRunOrDefault(), once(in.RequestID, in)
	if dry {
		request = session.Request{Rehearse: true}
	}
	return session.Run(ctx, h.session, request, func(c session.Call) (result api.BuildResult, err error) {
		options := editor.BuildOptions{Append: in.AppendOrDefault(), Confirmed: in.ConfirmOrDefault(), CheckOnly: dry && !c.Simulated, Rehearsal: dry}
		built, err := c.Build(ctx, patch, options)
		if err != nil {
			return result, err
		}
		result.Data = api.Built{PresetName: built.Name, Algorithms: each(built.Slots, algorithm), DryRun: ifTrue(dry), Unchecked: built.Unchecked}
		wires := each(built.Wires, func(w editor.Wire) api.Connection { return api.Connection{From: w.From, To: w.To, Bus: w.Bus} })
		result.Data.Connections = wires[:fit.Count(wires, runtime.ResultBudget/2, api.EncodeConnection)]
		switch slots := words.Count(len(built.Slots), "slot"); {
		case options.CheckOnly:
			result.Message = fmt.Sprintf("Nothing was changed. %q would have %s. Connections' parameters, values that need a search and all of the slots in unchecked are checked only as it is built.", built.Name, slots)
		case dry:
			result.Message = fmt.Sprintf("Nothing was changed. %q would have %s.", built.Name, slots)
		default:
			result.Message = fmt.Sprintf("Built %q, with %s. It has not been saved.", built.Name, slots)
		}
		if !options.CheckOnly {
			if _, err := c.Routing(ctx); err != nil {
				c.WarnOfUnreadRouting(err)
			}
		}
		result.Simulated, result.Warnings = ifTrue(c.Simulated), fit.Messages(c.Warnings(), runtime.ResultBudget/4)
		return result, nil
	})
}

func patchOf(in api.BuildPresetInput) (editor.Patch, error) {
	patch := editor.Patch{Name: strings.TrimSpace(text(in.Name)), Connections: in.Connections}
	if patch.Name == "" && !in.AppendOrDefault() {
		return patch, fmt.Errorf("/name: a new preset needs one, of up to %d characters", api.LimitPresetName)
	}
	for i, s := range in.Slots {
		slot := editor.PatchSlot{
			Algorithm: s.Algorithm, Name: strings.TrimSpace(text(s.Name)), Specifications: each(s.Specifications, narrow),
			Parameters: mapValues(s.Parameters, input), Mappings: map[string]editor.Controls{},
		}
		for _, key := range slices.Sorted(maps.Keys(s.Mappings)) {
			cv, err := cvChange(s.Mappings[key].CV)
			if err != nil {
				return patch, fmt.Errorf("/slots/%d/mappings/%s%w", i, key, err)
			}
			slot.Mappings[key] = editor.Controls{CV: cv, MIDI: midiChange(s.Mappings[key].MIDI)}
		}
		patch.Slots = append(patch.Slots, slot)
	}
	return patch, nil
}

func mapValues[T, U any](items map[string]T, convert func(T) U) map[string]U {
	if len(items) == 0 {
		return nil
	}
	converted := make(map[string]U, len(items))
	for key, item := range items {
		converted[key] = convert(item)
	}
	return converted
}

func patchSlot(s editor.PatchSlot) api.PatchSlot {
	return api.PatchSlot{
		Algorithm: s.Algorithm, Name: ifAny(s.Name), Specifications: each(s.Specifications, wide),
		Parameters: mapValues(s.Parameters, value), Mappings: mapValues(s.Mappings, controls),
	}
}

func value(in editor.Input) api.Value {
	if in.IsText {
		return api.ValueString(in.Text)
	}
	return api.ValueNumber(in.Number)
}

func controls(c editor.Controls) (result api.Controls) {
	if cv := c.CV; cv != nil {
		result.CV = &api.CVChange{Bus: cv.Bus, Delta: cv.Delta, Unipolar: cv.Unipolar, Gate: cv.Gate}
		if cv.Volts != nil {
			result.CV.Volts = new(wide(*cv.Volts))
		}
		if cv.Source != nil && *cv.Source >= sysex.FirstSlotSource {
			result.CV.SourceSlotIndex = new(wide(*cv.Source - sysex.FirstSlotSource))
		} else if cv.Source != nil {
			result.CV.Source = new(cvSources[*cv.Source])
		}
	}
	if midi := c.MIDI; midi != nil {
		result.MIDI = &api.MIDIChange{
			Channel: new(wide(*midi.Channel + 1)), Cc: new(wide(*midi.CC)), Min: value(*midi.Min), Max: value(*midi.Max),
			Symmetric: midi.Symmetric, Relative: midi.Relative,
		}
		if *midi.Type != sysex.ControlChange && *midi.Type < len(midiTypes) {
			result.MIDI.Type = new(midiTypes[*midi.Type])
		}
	}
	return result
}
