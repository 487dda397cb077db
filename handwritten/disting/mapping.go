package disting

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	api "github.com/tenon/tenon/generated/disting"
	"github.com/tenon/tenon/handwritten/disting/internal/editor"
	"github.com/tenon/tenon/handwritten/disting/internal/session"
	"github.com/tenon/tenon/handwritten/disting/internal/sysex"
)

// The spec's names, by their numbers on the wire.
var (
	cvSources = [...]api.CVSource{
		sysex.OwnInputs: api.CVSourceOwnInputs, sysex.ModuleInputs: api.CVSourceModuleInputs, sysex.FirstSlotSource: api.CVSourceSlotOutputs,
	}
	midiTypes = [...]api.MIDIType{
		sysex.ControlChange: api.MIDITypeCc, sysex.NoteMomentary: api.MIDITypeNoteMomentary, sysex.NoteToggle: api.MIDITypeNoteToggle,
		sysex.WideLowFirst: api.MIDITypeCc14bitLowFirst, sysex.WideHighFirst: api.MIDITypeCc14bitHighFirst,
		sysex.PitchBend: api.MIDITypePitchBend, sysex.ChannelPressure: api.MIDITypeChannelPressure,
	}
)

func (h handler) SetParameterMapping(ctx context.Context, in api.SetParameterMappingInput) (api.MappingResult, error) {
	if in.CV == nil && in.MIDI == nil {
		return api.MappingResult{}, errors.New("give cv, midi or both; get_parameter_value shows the current mappings")
	}
	cv, err := cvChange(in.CV)
	if err != nil {
		return api.MappingResult{}, err
	}
	return run(ctx, h, func(c session.Call) (api.MappingResult, error) {
		mapped, err := c.Map(ctx, int(in.SlotIndex), selector(in.ParameterNumber, in.ParameterName), editor.Controls{CV: cv, MIDI: midiChange(in.MIDI)})
		if err != nil {
			return api.MappingResult{}, err
		}
		data := mapping(mapped)
		return api.MappingResult{Message: mappingMessage(data), Data: data, Simulated: ifTrue(c.Simulated), Warnings: c.Warnings()}, nil
	})
}

func cvChange(in *api.CVChange) (*editor.CVChange, error) {
	if in == nil {
		return nil, nil
	}
	change := &editor.CVChange{Bus: in.Bus, Delta: in.Delta, Volts: optionalInt(in.Volts), Unipolar: in.Unipolar, Gate: in.Gate}
	if in.Source != nil {
		change.Source = new(slices.Index(cvSources[:], *in.Source))
	}
	switch fromSlot := in.Source != nil && *in.Source == api.CVSourceSlotOutputs; {
	case fromSlot && in.SourceSlotIndex == nil:
		return nil, fmt.Errorf("/cv/source_slot_index: the source %q needs it", *in.Source)
	case in.SourceSlotIndex == nil:
	case fromSlot || in.Source == nil:
		change.Source = new(sysex.FirstSlotSource + int(*in.SourceSlotIndex))
	default:
		return nil, fmt.Errorf("/cv/source_slot_index: only the source %q takes it; leave it out", api.CVSourceSlotOutputs)
	}
	return change, nil
}

func midiChange(in *api.MIDIChange) *editor.MIDIChange {
	if in == nil {
		return nil
	}
	change := &editor.MIDIChange{Enabled: in.EnabledOrDefault(), CC: optionalInt(in.Cc), Symmetric: in.Symmetric, Relative: in.Relative}
	if in.Type != nil {
		change.Type = new(slices.Index(midiTypes[:], *in.Type))
	}
	if in.Channel != nil {
		change.Channel = new(int(*in.Channel) - 1)
	}
	if in.Min != nil {
		change.Min = new(input(in.Min))
	}
	if in.Max != nil {
		change.Max = new(input(in.Max))
	}
	return change
}

func mapping(m editor.Mapped) api.Mapping {
	return api.Mapping{
		SlotIndex: wide(m.Slot), ParameterNumber: wide(m.Parameter.Number), ParameterName: m.Parameter.Name,
		CV: cvMapping(m), MIDI: midiMapping(m),
	}
}

func cvMapping(m editor.Mapped) *api.CVMapping {
	if m.CV.Bus == 0 {
		return nil
	}
	cv := &api.CVMapping{
		Bus: m.Bus, Delta: m.Parameter.Display(m.CV.Delta), Volts: wide(m.CV.Volts), Unipolar: m.CV.Unipolar, Gate: m.CV.Gate,
		Source: cvSources[min(m.CV.Source, sysex.FirstSlotSource)],
	}
	if slot := m.CV.Source - sysex.FirstSlotSource; slot >= 0 {
		cv.SourceSlotIndex = new(wide(slot))
	}
	return cv
}

func midiMapping(m editor.Mapped) *api.MIDIMapping {
	if !m.MIDI.Enabled {
		return nil
	}
	midi := &api.MIDIMapping{
		Channel: wide(m.MIDI.Channel + 1), Cc: wide(m.MIDI.CC), Symmetric: m.MIDI.Symmetric, Relative: m.MIDI.Relative,
		Min: m.Parameter.Display(m.MIDI.Min), Max: m.Parameter.Display(m.MIDI.Max),
	}
	if m.MIDI.Type < len(midiTypes) {
		midi.Type = new(midiTypes[m.MIDI.Type])
	}
	return midi
}

func mappingMessage(m api.Mapping) string {
	var controls []string
	if m.CV != nil {
		controls = append(controls, "the CV on "+m.CV.Bus)
	}
	if m.MIDI != nil {
		controls = append(controls, fmt.Sprintf("MIDI on channel %d", m.MIDI.Channel))
	}
	if controls == nil {
		return m.ParameterName + " has no CV or MIDI mapping."
	}
	return fmt.Sprintf("%s follows %s.", m.ParameterName, strings.Join(controls, " and "))
}
